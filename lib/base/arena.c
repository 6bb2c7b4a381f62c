#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
#endif

#define ALIGNMENT sizeof(uint64_t)
#define FIRST_BLOCK_BYTES 1000U

/* With 0 each allocation has a block of its own, so that a test can fail or fence each one. */
#ifndef ARENA_SHARED_BLOCK_BYTES
#define ARENA_SHARED_BLOCK_BYTES (1U << 20)
#endif

struct arena_block {
	struct arena_block *older;
	size_t size;
	uint64_t data[];
};

struct result {
	struct arena_block *blocks;
	uint64_t value[];
};

static void use_block(struct arena *arena, struct arena_block *block)
{
	block->older = arena->blocks;
	arena->blocks = block;
	arena->next = (char *)block->data;
	arena->left = block->size;
	ASAN_POISON_MEMORY_REGION(block->data, block->size);
}

static bool grow(struct arena *arena, size_t needed)
{
	size_t size = arena->blocks ? arena->blocks->size : FIRST_BLOCK_BYTES / 4;
	struct arena_block *block = NULL;

	size = size > ARENA_SHARED_BLOCK_BYTES / 4 ? ARENA_SHARED_BLOCK_BYTES : size * 4;
	if (size < needed)
		size = needed;
	if (size <= PTRDIFF_MAX - sizeof(*block))
		block = malloc(sizeof(*block) + size);
	if (!block) {
		arena->failed = true;
		return false;
	}
	block->size = size;
	use_block(arena, block);
	return true;
}

static void *take(struct arena *arena, size_t size, size_t padding)
{
	if (!arena->next || padding > arena->left || size > arena->left - padding) {
		if (!grow(arena, size))
			return NULL;
		padding = 0;
	}

	char *at = arena->next + padding;

	arena->next = at + size;
	arena->left -= padding + size;
	ASAN_UNPOISON_MEMORY_REGION(at, size);
	return at;
}

void *arena_bytes(struct arena *arena, size_t size)
{
	return take(arena, size, 0);
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		total = SIZE_MAX;

	void *at = take(arena, total, -(uintptr_t)arena->next % ALIGNMENT);

	return at ? memset(at, 0, total) : NULL;
}

char *arena_copy(struct arena *arena, const void *data, size_t size)
{
	char *copy = arena_bytes(arena, size + 1);

	if (!copy)
		return NULL;
	if (size)
		memcpy(copy, data, size);
	copy[size] = '\0';
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_join_all(struct arena *arena, const char *const *parts, size_t count)
{
	size_t size = 1;

	for (size_t i = 0; i < count; i++) {
		if (!parts[i])
			return NULL;
		size += strlen(parts[i]);
	}

	char *joined = arena_bytes(arena, size);
	char *end = joined;

	if (!joined)
		return NULL;
	*end = '\0';
	for (size_t i = 0; i < count; i++)
		end = stpcpy(end, parts[i]);
	return joined;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);

	size_t size = length < 0 ? SIZE_MAX : (size_t)length + 1;
	char *text = arena_bytes(arena, size);

	if (text) {
		va_start(arguments, format);
		vsnprintf(text, size, format, arguments);
		va_end(arguments);
	}
	return text;
}

static void free_blocks(struct arena_block *block, const struct arena_block *keep)
{
	while (block) {
		struct arena_block *older = block->older;

		if (block != keep)
			free(block);
		block = older;
	}
}

void arena_reset(struct arena *arena)
{
	struct arena_block *largest = arena->blocks;

	for (struct arena_block *block = largest; block; block = block->older) {
		if (block->size > largest->size)
			largest = block;
	}
	free_blocks(arena->blocks, largest);
	*arena = (struct arena){ 0 };
	if (largest)
		use_block(arena, largest);
}

void arena_release(struct arena *arena)
{
	free_blocks(arena->blocks, NULL);
	*arena = (struct arena){ 0 };
}

const void *arena_finish(struct arena *arena, const void *value, size_t size, int *status,
			 struct modrig_error *err)
{
	struct result *result = *status < 0 ? NULL : arena_array(arena, 1, sizeof(*result) + size);

	if (!result || arena->failed) {
		if (*status >= 0)
			*status = fail_memory(err);
		arena_release(arena);
		return NULL;
	}
	result->blocks = arena->blocks;
	*arena = (struct arena){ 0 };
	*status = 0;
	return memcpy(result->value, value, size);
}

void modrig_free(const void *result)
{
	if (result) {
		const void *start = (const char *)result - offsetof(struct result, value);

		free_blocks(((const struct result *)start)->blocks, NULL);
	}
}
