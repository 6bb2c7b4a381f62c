/* A tree's indexes: the binary file, or failing that the text one, or else the modules. */
#pragma once

#include "format/trie.h"
#include "tree/tree.h"

/*
 * Adds a struct trie_value to @values for each entry that matches the normalised @key, by
 * priority. The keys of the alias and symbol indexes are patterns; the others are exact.
 */
int index_find(struct modrig_tree *tree, enum modrig_index which, const char *key,
	       struct arena *arena, struct list *values, struct modrig_error *err);

void index_close(struct index *index);
