#include <stdlib.h>

#include "base/text.h"
#include "format/signature.h"
#include "tests/unit/unit.h"

#define IMAGE "image"
#define MARKER "~Module signature appended~\n"

/* DER, written in hex with braces in place of lengths. */
#define SIGNED_DATA(extras, signers) \
	"30{06{2a864886f70d010702} a0{30{02{01} 31{} 30{}" extras " 31{" signers "}}}}"
#define SIGNER(identity, hash, attributes) \
	"30{02{01}" identity " 30{06{" hash "}}" attributes " 30{} 04{c0ffee}}"
#define ISSUER(names, serial) " 30{30{" names "} 02{" serial "}}"
#define ORGANISATION "31{30{06{55040a} 0c{6f7267}}}"
#define COMMON_NAME "31{30{06{550403} 13{6b6579}}}"
#define SHA256 "608648016503040201"
#define PLAIN_SIGNER SIGNER(ISSUER(COMMON_NAME, "12"), SHA256, "")

static void add_der(struct text *out, const char *hex)
{
	size_t starts[16];
	size_t depth = 0;

	for (; *hex; hex++) {
		if (*hex == '{') {
			text_add_bytes(out, "\x82\0\0", 3);
			starts[depth++] = out->size;
		} else if (*hex == '}' && depth) {
			size_t start = starts[--depth];

			out->data[start - 2] = (char)((out->size - start) >> 8);
			out->data[start - 1] = (char)(out->size - start);
		} else if (*hex != ' ') {
			text_add_char(out,
				      (char)strtol((char[]){ hex[0], hex[1], '\0' }, NULL, 16));
			hex++;
		}
	}
}

/* Ends @file with a trailer that starts with the five bytes of @head. */
static struct source finish(struct text *file, const char *head, size_t length)
{
	text_add_bytes(file, head, 5);
	text_add_bytes(file, "\0\0", 3);
	for (int shift = 24; shift >= 0; shift -= 8)
		text_add_char(file, (char)(length >> shift));
	text_add(file, MARKER);

	size_t size = file->size;

	return source_of_memory("m.ko",
				(struct bytes){ (uint8_t *)text_finish(file, test_arena), size });
}

static struct source signed_by(const char *der, size_t cut)
{
	struct text file = { 0 };

	text_add(&file, IMAGE);
	add_der(&file, der);
	file.size -= cut;
	return finish(&file, "\0\0\2\0\0", file.size - strlen(IMAGE));
}

static void assert_bytes(struct bytes got, const char *want)
{
	ck_assert_uint_eq(got.size, strlen(want));
	ck_assert_mem_eq(got.data, want, got.size);
}

static const struct {
	const char *der, *signer, *key, *hash;
} messages[] = {
	{ SIGNED_DATA("", PLAIN_SIGNER), "key", "\x12", "sha256" },
	{ SIGNED_DATA("", SIGNER(ISSUER(COMMON_NAME ORGANISATION, "00ff01"), "2b0e03021a", "")),
	  "key", "\xff\x01", "sha1" },
	{ SIGNED_DATA("", SIGNER(ISSUER(ORGANISATION, "01"), "2a03", "")), "org", "\x01",
	  "unknown" },
	{ SIGNED_DATA("", SIGNER(" 80{abcd}", "60864801650304020a", "")), "", "\xab\xcd",
	  "sha3-512" },
	{ SIGNED_DATA(" a0{30{}} a1{}", SIGNER(ISSUER(ORGANISATION COMMON_NAME, "12"), SHA256,
					       " a0{30{}}") SIGNER(" 80{01}", SHA256, "")),
	  "key", "\x12", "sha256" },
};

TEST_EACH(pkcs7_names_its_first_signer, messages)
{
	struct source source = signed_by(messages[_i].der, 0);
	struct signature signature;

	assert_ok(signature_read(&source, test_arena, &signature, &test_error));
	ck_assert(signature.present);
	ck_assert_uint_eq(signature.image_size, strlen(IMAGE));
	ck_assert_str_eq(signature.id_type, "PKCS#7");
	ck_assert_str_eq(signature.signer, messages[_i].signer);
	ck_assert_str_eq(signature.hash, messages[_i].hash);
	assert_bytes(signature.key_id, messages[_i].key);
	assert_bytes(signature.value, "\xc0\xff\xee");
}

static const char *const malformed[] = {
	SIGNED_DATA("", ""),
	SIGNED_DATA("", "30{02{01}" ISSUER(COMMON_NAME, "12") "}"),
	SIGNED_DATA("", SIGNER(ISSUER("31{30{06{550403}}}", "12"), SHA256, "")),
	"30{06{2a864886f70d010701} a0{}}",
	"30 80 0000",
	"30 84 ffffffff",
	"30 88 0000000000000000",
	"30",
};

TEST_EACH(a_malformed_message_is_present_but_refused, malformed)
{
	struct source source = signed_by(malformed[_i], 0);
	struct signature signature;
	uint64_t size;

	assert_fails(signature_read(&source, test_arena, &signature, &test_error), EBADMSG,
		     "m.ko: malformed signature");
	ck_assert(signature.present);
	assert_ok(signature_image_size(&source, &size, &test_error));
	ck_assert_uint_eq(size, strlen(IMAGE));
}

TEST(every_truncation_of_a_message_is_refused)
{
	const char *der = SIGNED_DATA("", PLAIN_SIGNER);
	uint64_t size = signed_by(der, 0).size - strlen(IMAGE MARKER) - 12;
	struct signature signature;

	for (size_t cut = 1; cut <= size; cut++) {
		struct source source = signed_by(der, cut);

		ck_assert_int_eq(signature_read(&source, test_arena, &signature, NULL), -EBADMSG);
	}
}

TEST(the_old_trailer_holds_signer_key_and_value)
{
	struct text file = { 0 };
	struct signature signature;

	text_add(&file, IMAGE "Vendor"
			      "id"
			      "value");

	struct source source = finish(&file, "\1\6\1\6\2", strlen("value"));

	assert_ok(signature_read(&source, test_arena, &signature, &test_error));
	ck_assert_uint_eq(signature.image_size, strlen(IMAGE));
	ck_assert_str_eq(signature.id_type, "X509");
	ck_assert_str_eq(signature.signer, "Vendor");
	ck_assert_str_eq(signature.hash, "sha512");
	assert_bytes(signature.key_id, "id");
	assert_bytes(signature.value, "value");
}

static const size_t impossible_lengths[] = { 0, sizeof(IMAGE), UINT32_MAX };

TEST_EACH(a_length_must_fit_the_file, impossible_lengths)
{
	struct text file = { 0 };
	uint64_t size;

	text_add(&file, IMAGE);

	struct source source = finish(&file, "\0\0\2\0\0", impossible_lengths[_i]);

	assert_fails(signature_image_size(&source, &size, &test_error), EBADMSG, "does not fit");
}

static const char *const unsigned_files[] = { "", MARKER, "twelve bytes" MARKER "and more" };

TEST_EACH(without_a_trailer_all_is_image, unsigned_files)
{
	struct source source = source_of_memory("m.ko", bytes_of(unsigned_files[_i]));
	struct signature signature;

	assert_ok(signature_read(&source, test_arena, &signature, &test_error));
	ck_assert(!signature.present);
	ck_assert_uint_eq(signature.image_size, source.size);
}
