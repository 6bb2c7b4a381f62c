#include "base/list.h"

#include <stdlib.h>

#include "base/str.h"

bool list_add(struct arena *arena, struct list *list, const void *item)
{
	if (!item)
		return false;
	if (list->count + 1 >= list->capacity) {
		size_t capacity = list->capacity ? list->capacity * 2 : 4;
		void **items = arena_array(arena, capacity, sizeof(*items));

		if (!items)
			return false;
		if (list->count)
			memcpy(items, list->items, list->count * sizeof(*items));
		list->items = items;
		list->capacity = capacity;
	}
	/* The list only carries the pointer; whoever reads it back knows whether it is const. */
	memcpy(&list->items[list->count++], &item, sizeof(item));
	list->items[list->count] = NULL;
	return true;
}

void list_sort(struct list *list, int (*compare)(const void *, const void *))
{
	if (list->count > 1)
		qsort(list->items, list->count, sizeof(*list->items), compare);
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void list_sort_strings(struct list *list)
{
	list_sort(list, compare_strings);
}

bool list_has_string(const struct list *list, const char *text)
{
	LIST_EACH(const char *, item, list) {
		if (str_equal(item, text))
			return true;
	}
	return false;
}
