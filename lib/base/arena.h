/*
 * Memory that is released all at once. A zeroed arena is empty and ready.
 *
 * An allocation that fails returns NULL and sets @failed, which stays set. Code that only stores
 * what it allocates can therefore test once, before anything reads the result.
 */
#pragma once

#include "base/error.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	bool failed;
};

/* Zeroed, and aligned for any of our types. */
void *arena_array(struct arena *arena, size_t count, size_t size);
#define arena_new(arena, type) ((type *)arena_array(arena, 1, sizeof(type)))

/* Not zeroed and not aligned: for text and file contents. */
void *arena_bytes(struct arena *arena, size_t size);

/* Copies @size bytes and adds a NUL. */
char *arena_copy(struct arena *arena, const void *data, size_t size);

/* NULL gives NULL, and is no failure. */
char *arena_strdup(struct arena *arena, const char *text);

/* Joins strings. If one is NULL, as from a failed allocation, so is the result. */
#define arena_join(arena, ...)                                      \
	arena_join_all(arena, (const char *const[]){ __VA_ARGS__ }, \
		       sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(char *))
char *arena_join_all(struct arena *arena, const char *const *parts, size_t count);

char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Forgets the contents, but keeps the largest block for the next use. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

/* 0, or -ENOMEM if any allocation has failed. */
static inline int arena_check(const struct arena *arena, struct modrig_error *err)
{
	return arena->failed ? fail_memory(err) : 0;
}

/*
 * Turns @arena into a public result that modrig_free() releases: returns a copy of the @size
 * bytes at @value, which now owns all of the arena. If @status is negative or the arena has
 * failed, releases it instead and returns NULL. @arena is left empty either way.
 */
const void *arena_finish(struct arena *arena, const void *value, size_t size, int *status,
			 struct modrig_error *err);

/* The usual end of a public function: sets *@out to @value on success, and gives the status. */
#define arena_publish(arena, status, value, out, err)                                              \
	__extension__({                                                                            \
		int status_ = (status);                                                            \
		const void *result_ = arena_finish(arena, &(value), sizeof(value), &status_, err); \
		if (result_)                                                                       \
			*(out) = result_;                                                          \
		status_;                                                                           \
	})
