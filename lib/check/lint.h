/* What the parts of lint share. */
#pragma once

#include "base/findings.h"
#include "base/table.h"
#include "tree/conf_files.h"
#include "tree/tree.h"

struct linter {
	struct modrig_tree *tree; /* Its own, whose configuration is the files under test. */
	struct arena *arena;
	struct reporter reporter;
	struct list names; /* Of every module and built-in; empty if the tree has none. */
	size_t searches;   /* For a near name, so far. */
	struct modrig_error *err;
	int status; /* The first failure; what follows it is wasted but harmless. */
};

/* Keeps the first failure. Returns whether there has been none. */
bool lint_step(struct linter *linter, int status);

/* Reports a finding of @level and @kind at @origin, about @module. */
#define lint_report(linter, level_, kind_, origin_, module_, advice_, ...) \
	report(&(linter)->reporter,                                        \
	       (struct modrig_finding){ .level = (level_),                 \
					.kind = (kind_),                   \
					.origin = (origin_),               \
					.module = (module_),               \
					.advice = (advice_) },             \
	       __VA_ARGS__)

/* The rules of one kind that the files and the kernel command line hold. */
struct list lint_rules_of(struct linter *linter, enum modrig_rule_kind kind, const char *name);

/* The struct modrig_module that @name resolves to under the lookup @flags. */
struct list lint_resolve(struct linter *linter, const char *name, unsigned flags);

/* Reports that @name matches no module. If that @is_harmless, it is a note or, if a slip, a
 * warning. */
void lint_unknown_module(struct linter *linter, struct modrig_origin origin, const char *name,
			 bool is_harmless);

/* Reports that the rule or value at @loser gives way to the one at @winner. */
void lint_conflict(struct linter *linter, const char *module, const char *lost,
		   struct modrig_origin loser, const char *won, struct modrig_origin winner);

/* Checks the struct modrig_setting that @module would be loaded with. */
void lint_settings(struct linter *linter, const struct modrig_module *module,
		   const struct list *settings);

/* Reports those of the struct conf_file @files that hold rules and are not read. */
void lint_unused_files(struct linter *linter, const struct list *files,
		       const struct line_syntax *syntax);

/* @paths is NULL for the standard places. */
void lint_depmod(struct linter *linter, const char *const *paths);
void lint_lists(struct linter *linter, const char *const *paths);

/* The rules of modprobe.d, in a tree that has modules. */
void lint_options(struct linter *linter);
void lint_other_rules(struct linter *linter);
