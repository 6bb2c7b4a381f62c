/*
 * The facts of compressed modules, kept between runs under a hash of each file's bytes. Nothing
 * here fails or reports: a cache that cannot be used only costs time.
 */
#pragma once

#include "base/source.h"

struct cache_key {
	uint8_t bytes[16];
};

struct cache_item {
	struct cache_key key;
	struct bytes facts;
};

struct cache {
	const char *directory; /* NULL if there is none that can be trusted. */
	struct source file;
	struct bytes table;
	struct arena arena;
};

/* The user's own cache directory, made if that is our job; or NULL. */
const char *cache_directory(struct arena *arena);

/* With a NULL @directory, gives a cache that keeps nothing. */
void cache_open(struct cache *cache, const char *directory);
void cache_close(struct cache *cache);

struct cache_key cache_key_of(struct bytes file, bool with_crcs);

/* Copies what is kept under @key into @arena. Threads may search at once. */
bool cache_find(const struct cache *cache, struct cache_key key, struct arena *arena,
		struct bytes *out);

/* Replaces the cache with @items, then as many of its older ones as fit in @limit bytes. */
void cache_save(const struct cache *cache, const struct cache_item *items, size_t count,
		size_t limit);
