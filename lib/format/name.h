/* The spelling of module names, aliases and module file names. */
#pragma once

#include "base/arena.h"

/* The module that a path or name stands for: its base name up to the first dot, with underscores.
 */
char *name_of_module(struct arena *arena, const char *path);

/* Turns dashes into underscores, in place. */
void name_normalise(char *name);

/* The same outside [...], which is a range. Returns false for a bracket without its partner. */
bool alias_normalise(char *alias);

/* Compares as the kernel compares parameter names: a dash equals an underscore. */
bool name_equal(const char *a, const char *b);

/* Where ".ko", ".ko.gz", ".ko.xz" or ".ko.zst" starts at the end of @path, or NULL. */
const char *name_suffix(const char *path);
