/*
 * A compressed file as a source, for when its contents do not fit in memory. Only a small window
 * of them is held, so a read behind the last one decodes the file again from its start.
 */
#pragma once

#include "base/source.h"
#include "format/codec.h"

struct codec_window {
	struct decoder *decoder; /* Its output is the window. */
	const char *name;
	enum codec codec;
	struct bytes file, rest;
	uint64_t offset; /* Of the window. */
	bool in_stream;
	unsigned rewinds;
};

/*
 * Checks and measures all of @file, whose codec is built in, and fails as decoder_run() does. @out
 * borrows all the other arguments.
 */
int codec_window_open(struct codec_window *window, struct decoder *decoder, const char *name,
		      struct bytes file, struct source *out, struct modrig_error *err);
