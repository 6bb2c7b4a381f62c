#include "format/codec_backend.h"

#if HAVE_XZ
#include <lzma.h>
#include <stdlib.h>

static bool start(void **state)
{
	/* liblzma documents zeroed memory as equal to LZMA_STREAM_INIT. */
	if (!*state)
		*state = calloc(1, sizeof(lzma_stream));
	return *state && lzma_stream_decoder(*state, LIMIT_DECODER_BYTES, 0) == LZMA_OK;
}

static enum codec_result step(void *state, struct bytes *in, struct text *out, size_t room)
{
	lzma_stream *stream = state;

	stream->next_in = in->data;
	stream->avail_in = in->size;
	stream->next_out = (uint8_t *)out->data + out->size;
	stream->avail_out = room;

	lzma_ret result = lzma_code(stream, LZMA_RUN);

	*in = (struct bytes){ stream->next_in, stream->avail_in };
	out->size += room - stream->avail_out;
	switch (result) {
	case LZMA_STREAM_END:
		return CODEC_STREAM_END;
	case LZMA_OK:
	case LZMA_BUF_ERROR:
		return CODEC_WANTS_MORE;
	case LZMA_MEM_ERROR:
		return CODEC_NO_MEMORY;
	case LZMA_MEMLIMIT_ERROR:
		return CODEC_OVER_LIMIT;
	case LZMA_OPTIONS_ERROR:
		return CODEC_UNSUPPORTED;
	default:
		return CODEC_DAMAGED;
	}
}

static void end(void *state)
{
	lzma_end(state);
	free(state);
}

/* The last stream's size, from the index that its footer points to. */
static uint64_t size_hint(struct bytes in)
{
	lzma_stream_flags footer;
	lzma_index *index = NULL;
	uint64_t memory_limit = 1U << 20;

	if (in.size < LZMA_STREAM_HEADER_SIZE)
		return 0;

	size_t index_end = in.size - LZMA_STREAM_HEADER_SIZE;

	if (lzma_stream_footer_decode(&footer, in.data + index_end) != LZMA_OK ||
	    footer.backward_size > index_end)
		return 0;

	size_t at = index_end - (size_t)footer.backward_size;

	if (lzma_index_buffer_decode(&index, &memory_limit, NULL, in.data, &at, index_end) !=
	    LZMA_OK)
		return 0;

	uint64_t size = lzma_index_uncompressed_size(index);

	lzma_index_end(index, NULL);
	return size;
}

const struct codec_backend xz_backend = { start, step, end, size_hint };
#endif
