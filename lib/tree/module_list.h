/* The modules that are listed for every boot: modules-load.d, /etc/modules and modules_load=. */
#pragma once

#include "format/lines.h"
#include "tree/tree.h"

extern const struct line_syntax module_list_syntax;

struct module_list_entry {
	struct list settings; /* First, so that the planner can take an entry for its settings. */
	struct modrig_origin origin;
};

/* Set @tree and zero the rest; release @arena at the end. */
struct module_list {
	struct modrig_tree *tree;
	struct arena arena;
	struct list names;
	struct list entries; /* One for each name. */
	struct list files;   /* Each struct conf_file that was found, used or not. */
};

/* Reads the files and directories @paths or, if that is NULL, all the standard places. */
int module_list_read(struct module_list *listing, const char *const *paths,
		     struct modrig_error *err);
