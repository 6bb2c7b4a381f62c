/* A kernel's module directory, with its indexes and configuration. */
#pragma once

#include <pthread.h>

#include "base/list.h"
#include "base/report.h"
#include "base/table.h"

#define INDEX_COUNT (MODRIG_INDEX_BUILTIN_ALIAS + 1)

struct modrig_tree {
	/* Fixed once open. */
	const char *root; /* NULL for the running system. */
	const char *release;
	const char *directory;
	const char *const *config_paths; /* NULL for the standard ones. */
	struct reporter reporter;

	/* Read on first use, under @lock, and never changed after that. */
	pthread_mutex_t lock;
	struct arena arena;
	struct config *config;
	struct index *indexes[INDEX_COUNT];
	struct survey *survey;
	struct table folders;  /* Under a root: where each relative one leads. */
	char *builtin_records; /* modules.builtin.modinfo */
	size_t builtin_records_size;
	char first_of_aliases; /* The first byte of modules.alias; NUL until read. */
	bool warned_of_index;
};

/* The root that links below @directory must not leave, or NULL if there is none. */
const char *tree_root_of(const struct modrig_tree *tree, const char *directory);

/* The absolute path by which to open @name in the module directory; NULL if memory runs out. */
const char *tree_file(const struct modrig_tree *tree, struct arena *arena, const char *name);

/* The same for one of many modules, with fewer system calls. It takes the lock. */
const char *tree_module_file(struct modrig_tree *tree, struct arena *arena, const char *path);
