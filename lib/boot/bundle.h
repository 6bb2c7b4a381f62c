/* A bundle in the making: first its files are chosen, and only then is anything written. */
#pragma once

#include "base/table.h"
#include "tree/tree.h"

#define BUNDLE_RULES_FILE "/etc/modprobe.d/modrig-bundle.conf"

struct bundle {
	struct modrig_tree *tree;
	struct modrig_bundle_options options;
	struct arena arena;
	struct modrig_error *err;

	const char *directory;   /* Of the modules, inside the bundle. */
	const char *output_root; /* Absolute, or NULL if nothing is to be written. */
	struct list listed;      /* The tree's modules as its index has them, links unresolved. */
	struct table listed_by_name;
	struct list modules;  /* Of struct modrig_module, built-ins too. */
	struct table members; /* The names of those, and of the modules in the output already. */
	struct list files;    /* Of struct modrig_bundle_file. */
	struct table paths;   /* Inside the bundle, of those files. */
	struct list rules;    /* Of struct modrig_rule. */
};

/* Fills @bundle's modules and members. */
int bundle_choose_modules(struct bundle *bundle, const char *const *names);

/* Adds the firmware files that @module names, and warns of those that are missing. */
int bundle_choose_firmware(struct bundle *bundle, const struct modrig_module *module);

/* Fills @bundle's rules with those that bear on its members, and adds the files that have them. */
int bundle_choose_rules(struct bundle *bundle);

/* The contents of BUNDLE_RULES_FILE, or NULL if memory has run out. */
const char *bundle_rules_text(struct bundle *bundle);

/* Refuses an output that is the source, and adds the modules that it holds to the members. */
int bundle_survey_output(struct bundle *bundle);

int bundle_write(struct bundle *bundle);

/* Borrows the strings; either may be NULL, as from a failed allocation. */
void bundle_add_file(struct bundle *bundle, const char *kind, const char *source, const char *path);

/* The file @rival is left alone, as the user may have put it there. */
void bundle_warn_of_rival(const struct bundle *bundle, const char *rival, const char *path);

/* Where below the bundle's module directory @module's file goes, with the ending @suffix. */
const char *bundle_module_path(struct bundle *bundle, const struct modrig_module *module,
			       const char *suffix);

/* Whether one of @path's components is "..". */
bool bundle_path_climbs(const char *path);
