#include "format/codec.h"

#include "base/limits.h"
#include "format/codec_backend.h"

#define UNANNOUNCED_BYTES (16U << 20)
#define GZIP_FLAGS_OFFSET 3
#define GZIP_FLAGS_KERNEL_SKIPS 0x09 /* FTEXT and FNAME. */
#define XZ_CHECK_OFFSET 7
#define XZ_CHECK_CRC32 1
#define XZ_BLOCK_FLAGS_OFFSET 13
#define XZ_BLOCK_EXTRA_FILTERS 0x03

static const struct {
	char name[5];
	char suffix[8];
	char magic[7];
	uint8_t magic_size;
} formats[CODEC_COUNT] = {
	[CODEC_NONE] = { "none", ".ko", "", 0 },
	[CODEC_GZIP] = { "gzip", ".ko.gz", "\x1f\x8b", 2 },
	[CODEC_XZ] = { "xz", ".ko.xz", "\xfd\x37\x7a\x58\x5a", 6 },
	[CODEC_ZSTD] = { "zstd", ".ko.zst", "\x28\xb5\x2f\xfd", 4 },
};

static const struct codec_backend *const backends[CODEC_COUNT] = {
	[CODEC_NONE] = NULL,
#if HAVE_ZLIB
	[CODEC_GZIP] = &gzip_backend,
#endif
#if HAVE_XZ
	[CODEC_XZ] = &xz_backend,
#endif
#if HAVE_ZSTD
	[CODEC_ZSTD] = &zstd_backend,
#endif
};

/* pzstd starts its files with a frame for decoders to skip. */
static bool is_skippable_zstd_frame(struct bytes head)
{
	uint32_t magic;

	return bytes_u32(head, 0, false, &magic) && (magic & 0xfffffff0) == 0x184d2a50;
}

enum codec codec_detect(struct bytes head)
{
	for (enum codec codec = CODEC_GZIP; codec < CODEC_COUNT; codec++) {
		if (bytes_start_with(head, formats[codec].magic, formats[codec].magic_size))
			return codec;
	}
	return is_skippable_zstd_frame(head) ? CODEC_ZSTD : CODEC_NONE;
}

const char *codec_name(enum codec codec)
{
	return formats[codec].name;
}

const char *codec_suffix(enum codec codec)
{
	return formats[codec].suffix;
}

bool codec_is_built_in(enum codec codec)
{
	return codec == CODEC_NONE || backends[codec];
}

bool codec_suits_kernel(struct bytes head)
{
	switch (codec_detect(head)) {
	case CODEC_GZIP:
		return head.size > GZIP_FLAGS_OFFSET &&
		       !(head.data[GZIP_FLAGS_OFFSET] & ~GZIP_FLAGS_KERNEL_SKIPS);
	case CODEC_XZ:
		/* Which filters a kernel has besides LZMA2 depends on its configuration. */
		return head.size > XZ_BLOCK_FLAGS_OFFSET &&
		       head.data[XZ_CHECK_OFFSET] <= XZ_CHECK_CRC32 &&
		       !(head.data[XZ_BLOCK_FLAGS_OFFSET] & XZ_BLOCK_EXTRA_FILTERS);
	default:
		return !is_skippable_zstd_frame(head);
	}
}

uint64_t codec_size_hint(struct bytes in)
{
	const struct codec_backend *backend = backends[codec_detect(in)];

	return backend ? backend->size_hint(in) : 0;
}

/*
 * A file that outgrows both its hint and UNANNOUNCED_BYTES is only measured from there on, with
 * its output counted in *@dropped. So a decompression bomb is refused without taking the memory.
 */
static enum codec_result decode_stream(const struct codec_backend *backend, void **state,
				       struct bytes *in, struct text *out, size_t *dropped)
{
	enum codec_result result = backend->start(state) ? CODEC_WANTS_MORE : CODEC_NO_MEMORY;

	while (result == CODEC_WANTS_MORE) {
		if (out->size + 1 == out->capacity && out->capacity >= UNANNOUNCED_BYTES) {
			*dropped += out->size;
			out->size = 0;
		}
		if (!text_reserve(out, 1))
			return CODEC_NO_MEMORY;

		size_t input_before = in->size;
		size_t output_before = out->size;

		result = backend->step(*state, in, out, out->capacity - out->size - 1);
		if (*dropped + out->size > LIMIT_MODULE_BYTES)
			return CODEC_OVER_LIMIT;
		if (in->size == input_before && out->size == output_before)
			break;
	}
	return result;
}

const struct codec_backend *codec_backend(enum codec codec)
{
	return backends[codec];
}

bool codec_next_stream(enum codec codec, struct bytes *in)
{
	while (in->size && in->data[0] == 0)
		*in = (struct bytes){ in->data + 1, in->size - 1 };
	/* The kernel ignores trailing data, so such a module loads there. */
	return codec_detect(*in) == codec;
}

static enum codec_result decode_file(struct decoder *decoder, enum codec codec, struct bytes in,
				     size_t expected_size, size_t *dropped)
{
	struct text *out = &decoder->output;

	/* Starting afresh spares realloc the copying of the last module. */
	if (out->failed || expected_size + 1 >= out->capacity)
		text_release(out);
	out->size = 0;
	/* A false hint must not be what makes the file fail. */
	if (!text_reserve(out, expected_size + 1))
		text_release(out);
	*dropped = 0;

	enum codec_result result =
		decode_stream(backends[codec], &decoder->state[codec], &in, out, dropped);

	decoder->first_stream_size = out->size;
	while (result == CODEC_STREAM_END && codec_next_stream(codec, &in))
		result = decode_stream(backends[codec], &decoder->state[codec], &in, out, dropped);
	return result;
}

int codec_describe(enum codec_result result, const char *name, enum codec codec,
		   struct modrig_error *err)
{
	switch (result) {
	case CODEC_STREAM_END:
		return 0;
	case CODEC_WANTS_MORE:
		return fail(err, ENOEXEC, "%s: truncated %s data", name, codec_name(codec));
	case CODEC_NO_MEMORY:
		return fail(err, ENOMEM, "%s: out of memory while decompressing", name);
	case CODEC_OVER_LIMIT:
		return fail(err, EFBIG,
			    "%s: over the limits of %u MiB decompressed and %u MiB for the decoder",
			    name, LIMIT_MODULE_BYTES >> 20, LIMIT_DECODER_BYTES >> 20);
	case CODEC_UNSUPPORTED:
		return fail(err, ENOEXEC, "%s: needs a feature of %s that this decoder lacks", name,
			    codec_name(codec));
	default:
		return fail(err, ENOEXEC, "%s: damaged %s data", name, codec_name(codec));
	}
}

int decoder_run(struct decoder *decoder, const char *name, struct bytes in,
		struct modrig_error *err)
{
	enum codec codec = codec_detect(in);
	const struct codec_backend *backend = backends[codec];
	size_t dropped;

	if (!backend)
		return fail(err, ENOTSUP, "%s: compressed with %s, which this build cannot decode",
			    name, codec_name(codec));

	uint64_t hint = backend->size_hint(in);

	if (hint > LIMIT_MODULE_BYTES)
		return codec_describe(CODEC_OVER_LIMIT, name, codec, err);

	enum codec_result result = decode_file(decoder, codec, in, (size_t)hint, &dropped);

	if (result == CODEC_STREAM_END && dropped)
		result = decode_file(decoder, codec, in, dropped + decoder->output.size, &dropped);
	if (result == CODEC_STREAM_END && dropped)
		result = CODEC_NO_MEMORY;
	return codec_describe(result, name, codec, err);
}

void decoder_release(struct decoder *decoder)
{
	for (enum codec codec = CODEC_GZIP; codec < CODEC_COUNT; codec++) {
		if (backends[codec] && decoder->state[codec])
			backends[codec]->end(decoder->state[codec]);
	}
	text_release(&decoder->output);
	*decoder = (struct decoder){ 0 };
}
