/* Answers for a tree without an index, from the module files, reading as few as it can. */
#pragma once

#include "base/bytes.h"
#include "base/patterns.h"
#include "tree/tree.h"

/* Lists the files, once. Call this and survey_aliases() with the tree's lock held. */
int survey_open(struct modrig_tree *tree, struct modrig_error *err);

/* Reads every module, and fills @entries as the alias or the symbol index would be. */
int survey_aliases(struct modrig_tree *tree, enum modrig_index which, struct patterns *entries,
		   struct modrig_error *err);

/* One path for each module name, as an index would have it, in module order. */
const struct list *survey_paths(const struct modrig_tree *tree);

/* Adds a struct trie_value with the line that modules.dep would have for @name, if there is one. */
int survey_find(struct modrig_tree *tree, const char *name, struct arena *arena,
		struct list *values, struct modrig_error *err);

/* Fills @entries with every such line. */
int survey_dependency_lines(struct modrig_tree *tree, struct arena *arena, struct patterns *entries,
			    struct modrig_error *err);

/* The .modinfo records of the module @name; empty if there is none. They last as long as @tree. */
int survey_modinfo(struct modrig_tree *tree, const char *name, struct bytes *out,
		   struct modrig_error *err);
