#include "format/codec_backend.h"

#if HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

static bool start(void **state)
{
	if (!*state)
		*state = ZSTD_createDCtx();
	return *state && !ZSTD_isError(ZSTD_DCtx_reset(*state, ZSTD_reset_session_only));
}

static enum codec_result step(void *state, struct bytes *in, struct text *out, size_t room)
{
	ZSTD_inBuffer input = { in->data, in->size, 0 };
	ZSTD_outBuffer output = { out->data + out->size, room, 0 };
	size_t result = ZSTD_decompressStream(state, &output, &input);

	*in = (struct bytes){ in->data + input.pos, in->size - input.pos };
	out->size += output.pos;
	switch (ZSTD_getErrorCode(result)) {
	case ZSTD_error_no_error:
		return result == 0 ? CODEC_STREAM_END : CODEC_WANTS_MORE;
	case ZSTD_error_memory_allocation:
		return CODEC_NO_MEMORY;
	case ZSTD_error_frameParameter_windowTooLarge: /* Above the default of 128 MiB. */
		return CODEC_OVER_LIMIT;
	case ZSTD_error_dictionary_wrong:
		return CODEC_UNSUPPORTED;
	default:
		return CODEC_DAMAGED;
	}
}

static void end(void *state)
{
	ZSTD_freeDCtx(state);
}

static uint64_t size_hint(struct bytes in)
{
	unsigned long long size = ZSTD_getFrameContentSize(in.data, in.size);

	return size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR ? 0 : size;
}

const struct codec_backend zstd_backend = { start, step, end, size_hint };
#endif
