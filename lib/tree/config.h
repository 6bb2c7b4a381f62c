/* A tree's rules: modprobe.d, what modules declare, and the kernel command line. */
#pragma once

#include "format/rules.h"
#include "tree/conf_files.h"
#include "tree/tree.h"

/*
 * Adds to @rules the struct modrig_rule of @kind that apply to the normalised @name, or all of
 * that kind if it is NULL, in reading order. The first call reads the files, and warns of faults.
 */
int config_rules(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		 struct arena *arena, struct list *rules, struct modrig_error *err);

/* The first such rule, or NULL. */
int config_first(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		 struct arena *arena, const struct modrig_rule **out, struct modrig_error *err);

/* Adds the struct modrig_setting configured for @module and for @alias, which may be NULL. */
int config_settings(struct modrig_tree *tree, const char *module, const char *alias,
		    struct arena *arena, struct list *settings, struct modrig_error *err);

/* The struct conf_file that were found, used or not. */
int config_files(struct modrig_tree *tree, const struct list **out, struct modrig_error *err);

/* As config_rules() for softdep or weakdep, less a module's own if an empty rule cancels them. */
int config_dependencies(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
			struct arena *arena, struct list *rules, struct modrig_error *err);

/* Where the tree's configuration files are looked for. */
static inline struct conf_search config_search(const struct modrig_tree *tree,
					       const struct reporter *reporter)
{
	return (struct conf_search){ tree->root, "modprobe.d", "/etc/modprobe.conf",
				     tree->config_paths, reporter };
}
