/* The reader of kmod's binary indexes. It reads only the pages that a search touches. */
#pragma once

#include "base/list.h"
#include "base/source.h"

struct trie;

struct trie_value {
	const char *text; /* Lasts as long as the trie. */
	uint32_t priority;
	size_t rank; /* Orders values of equal priority. */
};

/*
 * All of these return -EBADMSG for a damaged index. @source is copied, but what it borrows must
 * outlast the trie. An empty file is an empty index. Searches may run in several threads.
 */
int trie_open(const struct source *source, struct trie **out, struct modrig_error *err);
void trie_close(struct trie *trie);

/* After this the source is no longer used. */
int trie_read_all(struct trie *trie, struct modrig_error *err);

/* Adds a struct trie_value to @values for each value of @key. */
int trie_find(struct trie *trie, const char *key, struct arena *arena, struct list *values,
	      struct modrig_error *err);

/* The same for each key that, as a pattern, matches @name; ordered by priority. */
int trie_match(struct trie *trie, const char *name, struct arena *arena, struct list *values,
	       struct modrig_error *err);

/* Visits each value in byte order of key. With a NULL @visit it only checks the whole index. */
int trie_each(struct trie *trie, modrig_entry_fn visit, void *data, struct modrig_error *err);

/* For lists of struct trie_value. */
bool trie_values_add(struct arena *arena, struct list *values, const char *text, uint32_t priority);
void trie_values_sort(struct list *values);
