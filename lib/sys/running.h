/* What /proc and /sys say about the running kernel. */
#pragma once

#include "base/list.h"

#define REFERENCES_UNKNOWN (-2)

/* The whole of a file under /proc or /sys, without its last newline. */
int running_read(const char *path, struct arena *arena, char **out, struct modrig_error *err);

/* The same for /sys/module/@module/@attribute. */
int running_attribute(const char *module, const char *attribute, struct arena *arena, char **out,
		      struct modrig_error *err);

/* Adds the names in a directory under /proc or /sys, in its own order. */
int running_list(const char *path, struct arena *arena, struct list *names,
		 struct modrig_error *err);

/* Whether @path, which may be NULL, is a directory there. */
bool running_has_directory(const char *path);

/* Adds a struct modrig_loaded for each loaded module, or unless it is NULL for @only. */
int running_modules(const char *only, struct arena *arena, struct list *modules,
		    struct modrig_error *err);

/* Adds one for each line of @text, the contents of /proc/modules; cuts it up. */
void running_parse_modules(char *text, struct arena *arena, struct list *modules);

/*
 * One module's name, state, references and holders, from /sys or else /proc. One that is not
 * loaded is absent. Fails if neither can tell.
 */
int running_module(const char *name, struct arena *arena, struct modrig_loaded *out,
		   struct modrig_error *err);

/* The same for the state alone, which is cheaper. */
int running_state(const char *name, enum modrig_state *out);
