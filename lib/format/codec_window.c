#include "format/codec_window.h"

#include "format/codec_backend.h"

#define WINDOW_BYTES (512U << 10)
#define MOST_REWINDS 32 /* A real module needs fewer than ten. */

static void rewind_window(struct codec_window *window)
{
	window->rest = window->file;
	window->offset = 0;
	window->in_stream = false;
	window->decoder->output.size = 0;
}

/* Moves on to the next piece, which is empty at the end. */
static enum codec_result advance(struct codec_window *window)
{
	const struct codec_backend *backend = codec_backend(window->codec);
	void **state = &window->decoder->state[window->codec];
	struct text *out = &window->decoder->output;

	window->offset += out->size;
	out->size = 0;
	while (!out->size &&
	       (window->in_stream || codec_next_stream(window->codec, &window->rest))) {
		if (!text_reserve(out, WINDOW_BYTES) ||
		    (!window->in_stream && !backend->start(state)))
			return CODEC_NO_MEMORY;

		size_t input_before = window->rest.size;
		enum codec_result result = backend->step(*state, &window->rest, out, WINDOW_BYTES);

		window->in_stream = result == CODEC_WANTS_MORE;
		if (result != CODEC_STREAM_END &&
		    (!window->in_stream || (!out->size && window->rest.size == input_before)))
			return result;
	}
	return window->offset + out->size > LIMIT_MODULE_BYTES ? CODEC_OVER_LIMIT
							       : CODEC_STREAM_END;
}

static int fetch(void *data, uint64_t offset, size_t size, void *to, struct modrig_error *err)
{
	struct codec_window *window = data;
	const struct text *held = &window->decoder->output;
	enum codec_result result = CODEC_STREAM_END;

	if (offset < window->offset) {
		if (++window->rewinds > MOST_REWINDS)
			result = CODEC_NO_MEMORY;
		rewind_window(window);
	}
	while (size && result == CODEC_STREAM_END) {
		if (offset >= window->offset + held->size) {
			result = advance(window);
			continue;
		}

		size_t start = (size_t)(offset - window->offset);
		size_t count = size < held->size - start ? size : held->size - start;

		to = mempcpy(to, held->data + start, count);
		offset += count;
		size -= count;
	}
	return codec_describe(result, window->name, window->codec, err);
}

int codec_window_open(struct codec_window *window, struct decoder *decoder, const char *name,
		      struct bytes file, struct source *out, struct modrig_error *err)
{
	enum codec_result result;

	*window = (struct codec_window){
		.decoder = decoder, .name = name, .codec = codec_detect(file), .file = file
	};
	text_release(&decoder->output);
	rewind_window(window);
	do
		result = codec_size_hint(file) > LIMIT_MODULE_BYTES ? CODEC_OVER_LIMIT
								    : advance(window);
	while (result == CODEC_STREAM_END && decoder->output.size);
	*out = (struct source){
		.name = name, .size = window->offset, .fd = -1, .fetch = fetch, .fetch_data = window
	};
	return codec_describe(result, name, window->codec, err);
}
