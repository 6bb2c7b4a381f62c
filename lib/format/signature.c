#include "format/signature.h"

#include "format/pkcs7.h"

#define MARKER "~Module signature appended~\n"
#define MARKER_BYTES (sizeof(MARKER) - 1)

/* The kernel's struct module_signature, which comes just before the marker. */
enum {
	AT_HASH = 1,
	AT_ID_TYPE = 2,
	AT_SIGNER_SIZE = 3,
	AT_KEY_ID_SIZE = 4,
	AT_SIGNATURE_SIZE = 8,
	AT_MARKER = 12,
	TRAILER_BYTES = AT_MARKER + MARKER_BYTES,
};

enum {
	ID_PGP,
	ID_X509,
	ID_PKCS7
};

static int malformed(const struct source *source, const char *cause, struct modrig_error *err)
{
	return fail(err, EBADMSG, "%s: malformed signature: %s", source->name, cause);
}

static int read_trailer(const struct source *source, uint8_t trailer[TRAILER_BYTES],
			struct signature *out, struct modrig_error *err)
{
	*out = (struct signature){ .image_size = source->size };
	if (source->size < TRAILER_BYTES)
		return 0;

	uint64_t before = source->size - TRAILER_BYTES;
	int status = source_copy(source, before, TRAILER_BYTES, trailer, err);

	if (status < 0 || memcmp(trailer + AT_MARKER, MARKER, MARKER_BYTES) != 0)
		return status;

	uint64_t size = (uint64_t)load_u32(trailer + AT_SIGNATURE_SIZE, true) +
			trailer[AT_SIGNER_SIZE] + trailer[AT_KEY_ID_SIZE];

	out->present = true;
	if (size == 0 || size > before)
		return malformed(source, "its length does not fit the file", err);
	out->image_size = before - size;
	return 0;
}

int signature_image_size(const struct source *source, uint64_t *out, struct modrig_error *err)
{
	uint8_t trailer[TRAILER_BYTES];
	struct signature signature;
	int status = read_trailer(source, trailer, &signature, err);

	if (status == 0)
		*out = signature.image_size;
	return status;
}

static const char *old_hash_name(uint8_t number)
{
	static const char names[][8] = { "md4",    "md5",    "sha1",   "rmd160", "sha256",
					 "sha384", "sha512", "sha224", "sm3" };

	return number < COUNT_OF(names) ? names[number] : "unknown";
}

int signature_read(const struct source *source, struct arena *arena, struct signature *out,
		   struct modrig_error *err)
{
	uint8_t trailer[TRAILER_BYTES] = { 0 };
	struct bytes body;
	int status = read_trailer(source, trailer, out, err);

	if (status < 0 || !out->present)
		return status;
	status = source_read(source, out->image_size,
			     source->size - TRAILER_BYTES - out->image_size, arena, &body, err);
	if (status < 0)
		return status;

	size_t names_size = (size_t)trailer[AT_SIGNER_SIZE] + trailer[AT_KEY_ID_SIZE];
	struct pkcs7_signer signer = {
		.name = { body.data, trailer[AT_SIGNER_SIZE] },
		.key_id = { body.data + trailer[AT_SIGNER_SIZE], trailer[AT_KEY_ID_SIZE] },
		.hash = old_hash_name(trailer[AT_HASH]),
		.signature = { body.data + names_size, body.size - names_size },
	};

	switch (trailer[AT_ID_TYPE]) {
	case ID_PKCS7:
		out->id_type = "PKCS#7";
		out->message = signer.signature;
		if (!pkcs7_first_signer(out->message, &signer))
			return malformed(source, "not a signed PKCS#7 message", err);
		break;
	case ID_X509:
	case ID_PGP:
		out->id_type = trailer[AT_ID_TYPE] == ID_PGP ? "PGP" : "X509";
		break;
	default:
		return malformed(source, "unknown type", err);
	}
	out->signer = arena_copy(arena, signer.name.data, signer.name.size);
	out->key_id = signer.key_id;
	out->hash = signer.hash;
	out->value = signer.signature;
	return arena_check(arena, err);
}
