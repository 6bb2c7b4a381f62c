/* Finding the module files below a directory. */
#pragma once

#include "base/list.h"
#include "base/report.h"

/*
 * Adds to @relative_paths each module file below @directory, and sorts it. Follows links, but not
 * back into a directory that it is inside. Skips whatever is called "build" or "source", or by one
 * of @excluded_names, which may be NULL. A broken link and a forbidden subdirectory are reported
 * and skipped; any other failure is returned, since modules would be lost.
 */
int walk_modules(const char *directory, const struct list *excluded_names,
		 const struct reporter *reporter, struct arena *arena, struct list *relative_paths,
		 struct modrig_error *err);
