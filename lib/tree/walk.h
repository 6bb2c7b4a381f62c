/* Finding the module files below a directory. */
#pragma once

#include "base/list.h"
#include "base/report.h"

struct walk {
	const char *directory;
	const char *root; /* NULL, or a prefix of @directory that links cannot leave. */
	const struct list *excluded_names; /* Or NULL. */
	const struct reporter *reporter;
	unsigned threads;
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
	return walk_run(&(struct walk){ directory, NULL, excluded_names, reporter, 1 }, arena,
			relative_paths, err);
}
