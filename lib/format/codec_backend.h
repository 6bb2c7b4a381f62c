/* What each decoding library provides to codec.c. */
#pragma once

#include "base/limits.h"
#include "format/codec.h"

enum codec_result {
	CODEC_WANTS_MORE, /* Input or room for output. */
	CODEC_STREAM_END,
	CODEC_DAMAGED,
	CODEC_NO_MEMORY,
	CODEC_OVER_LIMIT,
};

struct codec_backend {
	/* Readies *@state, NULL at first, for a new stream. Returns false without memory. */
	bool (*start)(void **state);
	/* Takes from the front of @in, and adds to @out no more than @room, which is reserved. */
	enum codec_result (*step)(void *state, struct bytes *in, struct text *out, size_t room);
	void (*end)(void *state);
	uint64_t (*size_hint)(struct bytes in);
};

extern const struct codec_backend gzip_backend, xz_backend, zstd_backend;
