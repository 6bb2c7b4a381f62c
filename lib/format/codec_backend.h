/* What each decoding library provides to codec.c. */
#pragma once

#include "base/limits.h"
#include "format/codec.h"

enum codec_result {
	CODEC_WANTS_MORE, /* Input or room for output. */
	CODEC_STREAM_END,
	CODEC_DAMAGED,
	CODEC_UNSUPPORTED, /* Such as a newer filter, or a dictionary. */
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

/* NULL if it is not built in. */
const struct codec_backend *codec_backend(enum codec codec);

/* Skips the padding after a stream, and tells whether another follows. */
bool codec_next_stream(enum codec codec, struct bytes *in);

/* 0 for the end of a stream, or else the failure. */
int codec_describe(enum codec_result result, const char *name, enum codec codec,
		   struct modrig_error *err);
