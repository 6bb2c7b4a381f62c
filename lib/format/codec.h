/* Compressed modules: telling the format, and decoding it. */
#pragma once

#include "base/bytes.h"
#include "base/text.h"

enum codec {
	CODEC_NONE,
	CODEC_GZIP,
	CODEC_XZ,
	CODEC_ZSTD,
	CODEC_COUNT
};

/* By magic bytes; @head is the file's first 64 bytes, or all of a shorter one. */
enum codec codec_detect(struct bytes head);

/* As /sys/module/compression spells it; "none" for CODEC_NONE. */
const char *codec_name(enum codec codec);

/* ".ko", ".ko.gz" and so on. */
const char *codec_suffix(enum codec codec);

bool codec_is_built_in(enum codec codec);

/* Whether @head asks only for what a kernel that decodes its format is sure to support. */
bool codec_suits_kernel(struct bytes head);

/* The size that the whole compressed file @in claims to decode to, or 0. It may lie. */
uint64_t codec_size_hint(struct bytes in);

/* Keeps its state and buffer between files. A zeroed one is ready. */
struct decoder {
	void *state[CODEC_COUNT];
	struct text output;
	size_t first_stream_size; /* A kernel decodes no more than this. */
};

/*
 * Decodes all of the file @in, called @name, into @decoder's output. Returns -ENOEXEC for damaged
 * data, -ENOTSUP for a codec that is not built in and -EFBIG past the limits.
 */
int decoder_run(struct decoder *decoder, const char *name, struct bytes in,
		struct modrig_error *err);

void decoder_release(struct decoder *decoder);
