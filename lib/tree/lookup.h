/* From names to modules. Results go in @arena, and may point into the tree. */
#pragma once

#include "tree/tree.h"

/* As modrig_lookup(): adds struct modrig_module to @modules, and sets *@match. */
int tree_lookup(struct modrig_tree *tree, const char *name, unsigned flags, struct arena *arena,
		struct list *modules, enum modrig_match *match, struct modrig_error *err);

/*
 * Sets @module's path and whether it is built in, from its name. A path that it has is kept; under
 * a root, either has its links resolved. Unless @dependencies is NULL, adds to it a
 * struct modrig_module for all that it needs, in load order.
 */
int tree_describe(struct modrig_tree *tree, struct modrig_module *module, struct arena *arena,
		  struct list *dependencies, struct modrig_error *err);

/*
 * Checks that the module file *@path exists; if it has been recompressed since it was indexed,
 * changes *@path. Returns -ENOENT if it is gone.
 */
int tree_locate(struct arena *arena, const char **path, struct modrig_error *err);

/* The name of the module that exports @symbol, or NULL. */
int tree_provider(struct modrig_tree *tree, const char *symbol, struct arena *arena,
		  const char **out, struct modrig_error *err);

/* As modrig_list(): adds struct modrig_module to @modules. */
int tree_list(struct modrig_tree *tree, const char *pattern, const char *subdirectory,
	      struct arena *arena, struct list *modules, struct modrig_error *err);

/* Adds the name of every module and built-in to @names. */
int tree_names(struct modrig_tree *tree, struct arena *arena, struct list *names,
	       struct modrig_error *err);
