#include "base/patterns.h"

#include <fnmatch.h>

#include "base/str.h"

#define LONGEST_PREFIX 63U

bool patterns_add(struct arena *arena, struct patterns *patterns, const char *key, bool may_be_glob,
		  const void *value, size_t rank)
{
	struct pattern *pattern = key && value ? arena_new(arena, struct pattern) : NULL;

	if (!pattern)
		return false;

	size_t length = strcspn(key, may_be_glob ? "*?[\\" : "");
	bool is_glob = key[length] != '\0';

	if (is_glob) {
		length = length < LONGEST_PREFIX ? length : LONGEST_PREFIX;
		patterns->prefix_lengths |= UINT64_C(1) << length;
	}

	void **chain = table_place(arena, &patterns->by_prefix, key, length);

	if (!chain)
		return false;
	*pattern = (struct pattern){ key, value, rank, is_glob, *chain };
	*chain = pattern;
	return list_add(arena, &patterns->all, pattern);
}

static void match_chain(const struct patterns *patterns, const char *name, size_t length,
			struct arena *arena, struct list *found)
{
	for (const struct pattern *pattern = table_find(&patterns->by_prefix, name, length);
	     pattern; pattern = pattern->next) {
		if (pattern->is_glob ? fnmatch(pattern->key, name, 0) == 0 : !name[length])
			list_add(arena, found, pattern);
	}
}

static int compare_ranks(const void *left, const void *right)
{
	const struct pattern *a = *(const struct pattern *const *)left;
	const struct pattern *b = *(const struct pattern *const *)right;

	return (a->rank > b->rank) - (a->rank < b->rank);
}

void patterns_match(const struct patterns *patterns, const char *name, struct arena *arena,
		    struct list *found)
{
	if (!name) {
		LIST_EACH(const struct pattern *, pattern, &patterns->all)
			list_add(arena, found, pattern);
	} else if (patterns->all.count) {
		size_t whole = strlen(name);

		for (size_t length = 0; length < whole && length <= LONGEST_PREFIX; length++) {
			if (patterns->prefix_lengths >> length & 1)
				match_chain(patterns, name, length, arena, found);
		}
		match_chain(patterns, name, whole, arena, found);
	}
	list_sort(found, compare_ranks);
}
