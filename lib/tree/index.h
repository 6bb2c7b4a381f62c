/* A tree's indexes: the binary file, or failing that the text one, or else the modules. */
#pragma once

#include "format/trie.h"
#include "tree/tree.h"

/*
 * Adds a struct trie_value to the empty @values for each entry that matches the normalised @key,
 * by priority. The keys of the alias and symbol indexes are patterns; the others are exact.
 */
int index_find(struct modrig_tree *tree, enum modrig_index which, const char *key,
	       struct arena *arena, struct list *values, struct modrig_error *err);

/* Adds every module's path, as the index has it, in module order. */
int index_paths(struct modrig_tree *tree, struct arena *arena, struct list *paths,
		struct modrig_error *err);

/* Whether look-ups so far have had to do without any modules.dep. */
bool index_is_surveyed(struct modrig_tree *tree);

void index_close(struct index *index);

/* Reads all of a binary index, if there is one, and closes its file. */
int index_preload(struct modrig_tree *tree, enum modrig_index which, struct modrig_error *err);

const char *index_binary_name(enum modrig_index which);
