#include "tests/unit/unit.h"

static const enum codec codecs[] = { CODEC_GZIP, CODEC_XZ, CODEC_ZSTD };

/* The start of a file in each format, for builds that cannot make one. */
static const char *const magics[] = { "\x1f\x8b", "\xfd\x37\x7a\x58\x5a\0", "\x28\xb5\x2f\xfd" };

static struct decoder decoder;
static struct text file;

/* Starts the file with @contents. A build without the codec must say so, and can do no more. */
static bool start_with(int row, const char *contents)
{
	struct bytes magic = { (const uint8_t *)magics[row], strlen(magics[row]) + 1 };

	if (codec_is_built_in(codecs[row])) {
		compress_bytes(codecs[row], bytes_of(contents), &file);
		return true;
	}
	assert_fails(decoder_run(&decoder, "m.ko", magic, &test_error), ENOTSUP,
		     codec_name(codecs[row]));
	return false;
}

static const char *decoded(void)
{
	assert_ok(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error));
	return text_string(&decoder.output);
}

TEST_EACH(a_file_is_told_by_its_magic_and_decoded, codecs)
{
	const char *contents = arena_printf(test_arena, "%0300000d", 1);

	if (!start_with(_i, contents))
		return;
	ck_assert_int_eq(codec_detect(bytes_in(&file)), codecs[_i]);
	ck_assert(codec_suits_kernel(bytes_in(&file)));
	ck_assert_uint_eq(codec_size_hint(bytes_in(&file)), strlen(contents));
	ck_assert(str_equal(decoded(), contents));
}

TEST_EACH(concatenated_streams_are_joined, codecs)
{
	const char *middle = arena_printf(test_arena, "%0300000d", 1);

	if (!start_with(_i, "first"))
		return;
	compress_bytes(codecs[_i], bytes_of(middle), &file);
	text_add_bytes(&file, "\0\0\0", 4);
	compress_bytes(codecs[_i], bytes_of("last"), &file);
	ck_assert(str_equal(decoded(), arena_join(test_arena, "first", middle, "last")));
	ck_assert_uint_eq(decoder.first_stream_size, 5);
	file.size--;
	assert_fails(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error), ENOEXEC,
		     "truncated");
}

TEST_EACH(trailing_data_is_ignored_as_the_kernel_ignores_it, codecs)
{
	if (!start_with(_i, "contents"))
		return;
	text_add(&file, "~Module signature appended~\n");
	ck_assert_str_eq(decoded(), "contents");
}

TEST_EACH(every_truncation_is_refused_and_the_decoder_recovers, codecs)
{
	if (!start_with(_i, "contents, contents, contents"))
		return;
	for (struct bytes part = { (const uint8_t *)file.data, 6 }; part.size < file.size;
	     part.size++)
		assert_fails(decoder_run(&decoder, "m.ko", part, &test_error), ENOEXEC,
			     "m.ko: truncated");
	ck_assert_str_eq(decoded(), "contents, contents, contents");
}

TEST_EACH(damage_is_refused, codecs)
{
	if (!start_with(_i, "contents"))
		return;
	memset(file.data + 6, 0xff, 8);
	assert_fails(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error), ENOEXEC,
		     "m.ko: damaged");
}

TEST(plain_and_short_files_have_no_codec)
{
	ck_assert_int_eq(codec_detect(bytes_of("\177ELF")), CODEC_NONE);
	ck_assert_int_eq(codec_detect(bytes_of("\x1f")), CODEC_NONE);
	ck_assert_int_eq(codec_detect(bytes_of("")), CODEC_NONE);
}

TEST(headers_that_a_kernel_may_refuse_are_recognised)
{
	static const uint8_t gzip_comment[] = { 0x1f, 0x8b, 8, 0x10 };
	uint8_t xz[16] = { 0xfd, '7', 'z', 'X', 'Z', 0, 0, 1 };

	ck_assert(!codec_suits_kernel((struct bytes){ gzip_comment, sizeof(gzip_comment) }));
	ck_assert(codec_suits_kernel((struct bytes){ xz, sizeof(xz) }));
	xz[13] = 1; /* A second filter. */
	ck_assert(!codec_suits_kernel((struct bytes){ xz, sizeof(xz) }));
	xz[13] = 0;
	xz[7] = 4; /* CRC64. */
	ck_assert(!codec_suits_kernel((struct bytes){ xz, sizeof(xz) }));
}

#ifdef HAVE_XZ
TEST(an_xz_feature_that_the_library_lacks_is_not_called_damage)
{
	/* A stream header with a reserved flag, and the right CRC. */
	static const uint8_t header[] = { 0xfd, '7',  'z',  'X',  'Z',  0,
					  0,    0x11, 0x0d, 0x32, 0x69, 0x2b };

	assert_fails(decoder_run(&decoder, "m.ko", (struct bytes){ header, sizeof(header) },
				 &test_error),
		     ENOEXEC, "m.ko: needs a feature of xz");
}
#endif

#ifdef HAVE_ZSTD
#define ADD_LITERAL(literal) text_add_bytes(&file, literal, sizeof(literal) - 1)
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

TEST(a_zstd_frame_need_not_state_its_size)
{
	/* A window of 128 KiB, and two blocks that each repeat one byte to fill it. */
	ADD_LITERAL(ZSTD_MAGIC "\x00\x38\x02\x00\x10x\x03\x00\x10y");
	ck_assert_uint_eq(codec_size_hint(bytes_in(&file)), 0);
	ck_assert_uint_eq(strspn(decoded(), "x"), 128 << 10);
	ck_assert_uint_eq(decoder.output.size, 256 << 10);
}

TEST(a_zstd_frame_that_needs_a_dictionary_is_not_called_damaged)
{
	ADD_LITERAL(ZSTD_MAGIC "\x01\x38\x07\x03\x00\x10y");
	assert_fails(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error), ENOEXEC,
		     "m.ko: needs a feature of zstd");
}

TEST(a_skippable_zstd_frame_is_skipped)
{
	ADD_LITERAL("\x50\x2a\x4d\x18\x02\0\0\0xx");
	compress_bytes(CODEC_ZSTD, bytes_of("contents"), &file);
	ck_assert_str_eq(decoded(), "contents");
	ck_assert(!codec_suits_kernel(bytes_in(&file)));
}

TEST(a_zstd_frame_that_claims_too_much_is_refused_at_once)
{
	ADD_LITERAL(ZSTD_MAGIC "\x80\x38\0\0\0\xf0\x03\x00\x10y"); /* Almost 4 GiB of output. */
	assert_fails(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error), EFBIG, "limits");
	file.size = 0;
	ADD_LITERAL(ZSTD_MAGIC "\x00\xa0\x03\x00\x10y"); /* A window of 1 GiB. */
	assert_fails(decoder_run(&decoder, "m.ko", bytes_in(&file), &test_error), EFBIG, "limits");
}
#endif
