#include "format/codec_backend.h"

#if HAVE_ZLIB
#define ZLIB_CONST
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

#define GZIP_WRAPPER 16
#define DEFLATE_BEST_RATIO 1032

static bool start(void **state)
{
	if (*state)
		return inflateReset(*state) == Z_OK;

	z_stream *stream = calloc(1, sizeof(*stream));

	if (!stream || inflateInit2(stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK) {
		free(stream);
		return false;
	}
	*state = stream;
	return true;
}

static enum codec_result step(void *state, struct bytes *in, struct text *out, size_t room)
{
	z_stream *stream = state;

	stream->next_in = in->data;
	stream->avail_in = in->size < UINT_MAX ? (uInt)in->size : UINT_MAX;
	stream->next_out = (Bytef *)out->data + out->size;
	stream->avail_out = (uInt)room;

	/* Z_FINISH lets zlib skip its window when the output fits, and is harmless when not. */
	int result = inflate(stream, Z_FINISH);

	*in = (struct bytes){ stream->next_in, in->size - (size_t)(stream->next_in - in->data) };
	out->size += room - stream->avail_out;
	if (result == Z_STREAM_END)
		return CODEC_STREAM_END;
	if (result == Z_OK || result == Z_BUF_ERROR)
		return CODEC_WANTS_MORE;
	return result == Z_MEM_ERROR ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

static void end(void *state)
{
	inflateEnd(state);
	free(state);
}

static uint64_t size_hint(struct bytes in)
{
	uint32_t size = 0;

	/* Nothing marks the size field, so a truncated file offers any four bytes as one. */
	bytes_u32(in, in.size - sizeof(size), false, &size);
	return size / DEFLATE_BEST_RATIO <= in.size && size <= LIMIT_MODULE_BYTES ? size : 0;
}

const struct codec_backend gzip_backend = { start, step, end, size_hint };
#endif
