/* Reading and writing files and directories. */
#pragma once

#include "base/list.h"
#include "base/source.h"

/*
 * Opens a regular file, relative to @directory or AT_FDCWD, as a source named @path; the caller
 * closes its descriptor. Never waits for a FIFO. Returns -EISDIR, or -EINVAL for other kinds.
 */
int file_open(int directory, const char *path, struct source *out, struct modrig_error *err);

/*
 * Reads @fd to its end, whatever its size is said to be, and adds a NUL that @size leaves out.
 * Returns -EFBIG past @limit bytes. @size may be NULL.
 */
int file_read_fd(int fd, const char *name, size_t limit, struct arena *arena, char **out,
		 size_t *size, struct modrig_error *err);

/* The same by path, up to LIMIT_TEXT_BYTES. */
int file_read(const char *path, struct arena *arena, char **out, size_t *size,
	      struct modrig_error *err);

int file_write_all(int fd, const char *name, const void *data, size_t size,
		   struct modrig_error *err);

/* Reads a directory without readdir(), whose set-up costs as much as a small directory itself. */
struct directory_stream {
	int fd; /* Borrowed. Zero the rest. */
	int error;
	size_t at, size;
	_Alignas(uint64_t) uint8_t buffer[4096];
};

/* The next name but for "." and "..", and its DT_ type; NULL at the end, or with @error set. */
const char *directory_next(struct directory_stream *stream, uint8_t *type);

/* Adds the names in the directory @fd, but for "." and "..", in its own order. Closes @fd. */
int directory_read(int fd, const char *name, struct arena *arena, struct list *names,
		   struct modrig_error *err);

/* The same by path, sorted. */
int directory_list(const char *path, struct arena *arena, struct list *names,
		   struct modrig_error *err);

/* Makes the directory @path, and those above it, unless they exist. */
int directory_make(const char *path, unsigned mode, struct modrig_error *err);

/* Whether a negative errno says that a path names nothing. */
static inline bool file_is_absent(int status)
{
	return status == -ENOENT || status == -ENOTDIR;
}
