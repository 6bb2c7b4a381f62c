/* Small tools for test code. A failure in the test's own set-up ends the process. */
#pragma once

#include "base/bytes.h"
#include "base/text.h"
#include "format/codec.h"

_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);

static inline struct bytes bytes_in(const struct text *text)
{
	return (struct bytes){ (const uint8_t *)text->data, text->size };
}

/* Each creates the directories that lead to @path. */
void make_directory(const char *path);
void write_bytes(const char *path, struct bytes contents);
void write_file(const char *path, const char *contents);
void append_file(const char *path, const char *contents);

/* With a NUL added; NULL if there is no such file. @size may be NULL. */
char *read_file(struct arena *arena, const char *path, size_t *size);

bool file_exists(const char *path);
void remove_tree(const char *path);

/* Adds one stream to @out, with the settings of the kernel's build. */
void compress_bytes(enum codec codec, struct bytes in, struct text *out);
