#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_reserve(struct text *text, size_t more)
{
	if (text->failed)
		return NULL;
	if (more >= text->capacity - text->size) {
		size_t capacity = text->capacity ? text->capacity * 2 : 128;
		char *data = NULL;

		if (more < PTRDIFF_MAX - text->size) {
			if (capacity <= text->size + more)
				capacity = text->size + more + 1;
			data = realloc(text->data, capacity);
		}
		if (!data) {
			text->failed = true;
			return NULL;
		}
		text->data = data;
		text->capacity = capacity;
	}
	return text->data + text->size;
}

void text_add_bytes(struct text *text, const void *data, size_t size)
{
	char *end = size ? text_reserve(text, size) : NULL;

	if (end) {
		memcpy(end, data, size);
		text->size += size;
	}
}

void text_add(struct text *text, const char *string)
{
	text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char byte)
{
	text_add_bytes(text, &byte, 1);
}

void text_add_word(struct text *text, const char *separator, const char *word)
{
	if (text->size)
		text_add(text, separator);
	text_add(text, word);
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);

	char *end = text_reserve(text, length < 0 ? SIZE_MAX : (size_t)length);

	if (end) {
		va_start(arguments, format);
		text->size += (size_t)vsnprintf(end, (size_t)length + 1, format, arguments);
		va_end(arguments);
	}
}

const char *text_string(struct text *text)
{
	if (!text->data)
		return "";
	text->data[text->size] = '\0';
	return text->data;
}

char *text_finish(struct text *text, struct arena *arena)
{
	char *copy = text->failed ? NULL : arena_copy(arena, text->data, text->size);

	if (!copy)
		arena->failed = true;
	text_release(text);
	return copy;
}

void text_release(struct text *text)
{
	free(text->data);
	*text = (struct text){ 0 };
}
