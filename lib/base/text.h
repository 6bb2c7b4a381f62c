/*
 * A growing buffer on the heap. A zeroed one is empty and ready. Once an allocation has failed,
 * @failed stays set and additions do nothing, so test once at the end.
 */
#pragma once

#include "base/arena.h"

struct text {
	char *data;
	size_t size;
	size_t capacity;
	bool failed;
};

/* Room for @more bytes and a NUL at the end, which it returns without changing @size; or NULL. */
char *text_reserve(struct text *text, size_t more);

void text_add_bytes(struct text *text, const void *data, size_t size);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char byte);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds @word, after @separator unless the buffer is empty. */
void text_add_word(struct text *text, const char *separator, const char *word);

/* The contents so far, until the next change. Never NULL. */
const char *text_string(struct text *text);

/* Moves the contents into @arena and releases the buffer. A failure becomes the arena's. */
char *text_finish(struct text *text, struct arena *arena);

void text_release(struct text *text);
