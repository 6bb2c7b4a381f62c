/* Small tests on C strings. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool str_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* What follows @prefix in @text, or NULL if @text does not start with it. */
static inline const char *str_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool str_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t tail = strlen(suffix);

	return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

/* Cuts the next line that is not empty off *@cursor, which may be NULL. NULL at the end. */
static inline char *str_next_line(char **cursor)
{
	char *line;

	do
		line = strsep(cursor, "\r\n");
	while (line && !*line);
	return line;
}

/* @path relative to @directory, or NULL if it is not written as below it. */
static inline const char *path_inside(const char *path, const char *directory)
{
	const char *rest = str_after(path, directory);

	return rest && *rest == '/' ? rest + strspn(rest, "/") : NULL;
}

static inline const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}
