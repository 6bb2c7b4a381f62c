/* The text indexes, which are all that BusyBox's depmod writes. */
#pragma once

#include "base/patterns.h"

/* The file that holds the same as the binary index @which. */
const char *index_text_name(enum modrig_index which);

/*
 * Adds the entries in @contents, which ends in a NUL beyond @size; cuts it up and borrows it.
 * Values are as in the binary index, and ranks are positions. Returns -EBADMSG if it is damaged.
 */
int index_text_parse(enum modrig_index which, const char *path, char *contents, size_t size,
		     struct arena *arena, struct patterns *entries, struct modrig_error *err);

/* Adds one entry to an index of aliases or symbols; normalises and borrows @pattern. */
void index_text_add_alias(struct arena *arena, struct patterns *entries, char *pattern,
			  const char *module);

/* The colon that ends the module's own path in a line of modules.dep, or NULL. */
const char *index_dep_colon(const char *line);
