/*
 * Bytes to parse, in memory or in a file. A file is read piece by piece and never mapped, so one
 * that is truncated meanwhile gives an error and not SIGBUS.
 */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

struct source {
	const char *name; /* For messages. */
	uint64_t size;
	int fd;                /* Borrowed; -1 if in memory. */
	const uint8_t *memory; /* Borrowed. */

	/* In place of both, for bytes that are made on demand. Gets only ranges within @size. */
	int (*fetch)(void *data, uint64_t offset, size_t size, void *to, struct modrig_error *err);
	void *fetch_data;
};

static inline struct source source_of_memory(const char *name, struct bytes contents)
{
	return (struct source){
		.name = name, .size = contents.size, .fd = -1, .memory = contents.data
	};
}

static inline struct source source_of_file(const char *name, int fd, uint64_t size)
{
	return (struct source){ .name = name, .size = size, .fd = fd };
}

/* Both return -ENOEXEC for a range outside the source, and -EIO if the file has shrunk. */
int source_copy(const struct source *source, uint64_t offset, size_t size, void *to,
		struct modrig_error *err);

/* @out points into the source's memory, or into @arena. */
int source_read(const struct source *source, uint64_t offset, uint64_t size, struct arena *arena,
		struct bytes *out, struct modrig_error *err);
