/* A growing array of pointers in an arena. A zeroed list is empty and ready. */
#pragma once

#include "base/arena.h"

struct list {
	void **items; /* Ends with NULL once anything has been added. */
	size_t count;
	size_t capacity;
};

/* Fails if @item is NULL, so that a failed allocation can be passed straight in. */
bool list_add(struct arena *arena, struct list *list, const void *item);

/* @compare gets pointers to two items' slots, as from qsort. */
void list_sort(struct list *list, int (*compare)(const void *, const void *));
void list_sort_strings(struct list *list);

bool list_has_string(const struct list *list, const char *text);

/* LIST_EACH(struct rule *, rule, &rules) { ... } also visits items that are added on the way. */
#define LIST_EACH(type, item, list)                                                       \
	for (size_t item##_at = 0, item##_go = 1; item##_go && item##_at < (list)->count; \
	     item##_at++)                                                                 \
		for (type item = (item##_go = 0, (list)->items[item##_at]); !item##_go;   \
		     item##_go = 1)

/* Initialises a public { count, items } struct from a list. */
#define LIST_VIEW(list)                                                    \
	{                                                                  \
		.count = (list).count, .items = (const void *)(list).items \
	}
