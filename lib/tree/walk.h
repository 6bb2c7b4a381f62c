/* Finding the module files below a directory. */
#pragma once

#include <sys/stat.h>

#include "base/list.h"
#include "base/report.h"

/* Told about each module file, link and subdirectory, on any thread. */
typedef void (*walk_stat_fn)(void *data, const struct stat *about);

struct walk {
	const char *directory;
	const char *root; /* NULL, or a prefix of @directory that links cannot leave. */
	const struct list *excluded_names; /* Or NULL. */
	const struct reporter *reporter;
	unsigned threads;
	walk_stat_fn inspect; /* Or NULL, which spares asking. */
	void *data;
};

/*
 * Adds to @relative_paths each module file below the directory, and sorts it. Follows links, but
 * not back into a directory that it is inside. Skips whatever is called "build" or "source", or by
 * an excluded name. A broken link and a forbidden subdirectory are reported and skipped; any other
 * failure is returned, since modules would be lost.
 */
int walk_run(const struct walk *walk, struct arena *arena, struct list *relative_paths,
	     struct modrig_error *err);

/* How to open what was found at @path: by itself or, under a root, by an absolute path. */
const char *walk_locate(const struct walk *walk, struct arena *arena, const char *path);

/* The common case: one thread, and no root. */
static inline int walk_modules(const char *directory, const struct list *excluded_names,
			       const struct reporter *reporter, struct arena *arena,
			       struct list *relative_paths, struct modrig_error *err)
{
	struct walk walk = { .directory = directory,
			     .excluded_names = excluded_names,
			     .reporter = reporter,
			     .threads = 1 };

	return walk_run(&walk, arena, relative_paths, err);
}
