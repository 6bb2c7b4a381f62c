/* Values under keys that may be globs, found without trying each. A zeroed set is ready. */
#pragma once

#include "base/list.h"
#include "base/table.h"

struct pattern {
	const char *key;
	const void *value;
	size_t rank;
	bool is_glob;
	const struct pattern *next;
};

struct patterns {
	struct list all;
	struct table by_prefix;  /* By the text before the first wildcard. */
	uint64_t prefix_lengths; /* A bit for each length that a glob's prefix has. */
};

/* Borrows @key. Fails if @key or @value is NULL, as from a failed allocation. */
bool patterns_add(struct arena *arena, struct patterns *patterns, const char *key, bool may_be_glob,
		  const void *value, size_t rank);

/* Adds to @found each struct pattern that matches @name, or all for NULL, and sorts it by rank. */
void patterns_match(const struct patterns *patterns, const char *name, struct arena *arena,
		    struct list *found);
