/* Lists of what a kernel exports: Module.symvers, System.map and /proc/kallsyms. */
#pragma once

#include "base/list.h"

struct listed_export {
	struct modrig_symbol symbol;
	const char *owner; /* A module's path or name; NULL for the kernel itself. */
};

/*
 * Both add struct listed_export to @exports, and cut up and borrow @text.
 *
 * Returns -EINVAL, naming @path and the line, for text that is not a Module.symvers.
 */
int symvers_parse(const char *path, char *text, struct arena *arena, struct list *exports,
		  struct modrig_error *err);

/* System.map or /proc/kallsyms, which have no CRCs or namespaces, and may have no exports. */
void symbol_map_parse(char *text, struct arena *arena, struct list *exports);
