/* Building paths. Each function returns NULL, and marks @arena, when memory runs out. */
#pragma once

#include "base/arena.h"

/* @path made absolute, without trailing slashes; so "/" and "" give "". Links are kept. */
int path_absolute(struct arena *arena, const char *path, const char **out,
		  struct modrig_error *err);

/* @path if it is absolute, else below @directory. */
const char *path_below(struct arena *arena, const char *directory, const char *path);

/*
 * Where the absolute @path leads if @root is taken for "/": neither an absolute link nor ".."
 * leaves @root. With a NULL @root it is @path itself.
 */
const char *path_in_root(struct arena *arena, const char *root, const char *path);

/* The same for a @path below @start, which is @root or a result for it, and is not examined. */
const char *path_in_root_from(struct arena *arena, const char *root, const char *start,
			      const char *path);
