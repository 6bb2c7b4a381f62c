/* Which file stands for each module name, and the order of the modules. */
#pragma once

#include "tree/depmod_rules.h"
#include "tree/walk.h"

struct selected {
	const char *name;
	const char *path; /* As indexed: below the module directory, or else absolute. */
	const char *file; /* To open it: absolute, or else @path. */
	bool is_placed;
};

/* Only the functions that walk return a failure; @arena records a lack of memory. */
struct selection {
	/* Set by the caller, with the rest zeroed. */
	const struct modrig_tree *tree;
	const struct depmod_rules *rules;
	struct arena *arena;
	struct walk walk; /* Only how to walk; where is filled in. */
	/* Sees each file first, and may keep it out. Or NULL. */
	bool (*admits)(void *data, const char *path, const char *name);
	void *data;

	struct list modules; /* Of struct selected. */
	struct table by_name;
};

/* Considers one file, given by its absolute path. */
void selection_add_file(struct selection *selection, const char *file);

/* Consider the files in the module directory, and in the rules' external directories. */
int selection_add_tree(struct selection *selection, struct modrig_error *err);
int selection_add_externals(struct selection *selection, struct modrig_error *err);

/* Sorts the modules as the lines of modules.order, which may be NULL, do; the rest by path. */
void selection_order(struct selection *selection, char *lines);
