/* depmod.d: where to look for modules, and which of two with one name to take. */
#pragma once

#include "base/table.h"
#include "format/lines.h"
#include "tree/tree.h"

extern const struct line_syntax depmod_syntax;

/* Only lines that apply to the tree's release are kept. Zeroed rules are the default ones. */
struct depmod_rules {
	struct list searches;   /* Subdirectories and the two keywords, best first. */
	struct list externals;  /* Absolute directories, best first. */
	struct list excludes;   /* Names. */
	struct table overrides; /* From "SUBDIRECTORY/NAME" to the size_t number of its rule. */
	size_t override_count;
	struct list files; /* Each struct conf_file that was found, used or not. */
};

/* Adds the rules in @paths or, if that is NULL, in the standard places. */
int depmod_rules_read(const struct modrig_tree *tree, const char *const *paths, struct arena *arena,
		      struct depmod_rules *rules, struct modrig_error *err);

/* Makes the module at @path beat its namesakes, as an `override` line does. */
void depmod_rules_prefer(struct depmod_rules *rules, struct arena *arena, const char *path);

/* Of two files with one module name, the one whose @path has the lower rank is taken. */
int64_t depmod_rules_rank(const struct depmod_rules *rules, const char *path);
