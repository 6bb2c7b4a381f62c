/* A hash table from strings to pointers, in an arena. A zeroed table is empty and ready. */
#pragma once

#include "base/arena.h"

struct table_slot {
	const char *key; /* Borrowed; NULL in an empty slot. */
	void *value;
	uint32_t hash;
	uint32_t length;
};

struct table {
	struct table_slot *slots;
	size_t count;
	size_t capacity;
};

/* The value for the @length bytes at @key, or NULL. */
void *table_find(const struct table *table, const char *key, size_t length);
void *table_get(const struct table *table, const char *key);

/* Where the value for @key is kept, NULL at first; it moves at the next call. NULL on failure. */
void **table_place(struct arena *arena, struct table *table, const char *key, size_t length);

/* Sets or replaces. Fails if @key is NULL, so a failed allocation can be passed straight in. */
bool table_put(struct arena *arena, struct table *table, const char *key, const void *value);

/* Whether @key was absent and has now been added: for telling repeats. */
bool table_add(struct arena *arena, struct table *table, const char *key);

/* Makes room for @count keys, to spare the copies that growing leaves in the arena. */
bool table_reserve(struct arena *arena, struct table *table, size_t count);
