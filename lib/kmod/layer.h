/* What the files of libkmod.so.2 share. It translates calls, and decides nothing about modules. */
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "modrig.h"

#pragma GCC visibility push(default)
#include "kmod/libkmod.h"
#pragma GCC visibility pop

#define MODULE_BUCKETS 1024

/* A tree as it stood at one time. Iterators and running plans keep theirs when depmod has run. */
struct snapshot {
	struct modrig_tree *tree;
	uint64_t index_stamp;
	unsigned references;
	bool is_read;
};

struct logger {
	void (*write)(void *data, int priority, const char *file, int line, const char *function,
		      const char *format, va_list arguments);
	const void *data;
	int threshold;
	int failure_priority; /* Of the failure that findings now explain, or 0. */
};

/* Callers ask several things of one module in a row, and it should be decoded once. */
struct open_file {
	const struct kmod_module *owner;
	const char *path;
	struct modrig_image *image;
};

struct kmod_ctx {
	unsigned references;
	const void *userdata;
	struct logger logger;
	char *directory;
	char **config_paths; /* NULL for the standard ones. */
	uint64_t config_stamp;
	struct snapshot *snapshot;
	struct open_file last_file;
	bool is_pinned; /* By kmod_load_resources(). */
	/* Callers expect one object for each name and alias, for as long as they hold it. */
	struct kmod_module *modules[MODULE_BUCKETS];
};

struct kmod_module {
	struct kmod_ctx *ctx;
	struct kmod_module *next, **link; /* In its bucket. */
	struct kept_text *texts;
	const char *file;  /* If it was made from a path. */
	const char *alias; /* If one led to it. */
	unsigned references;
	char name[];
};

/* A ring. An item is a referenced module, or part of the @result that the first entry owns. */
struct kmod_list {
	struct kmod_list *next, *previous;
	const void *item;
	const void *result;
};

/* The interface marks arguments const whose counts and caches it changes. */
static inline void *writable(const void *pointer)
{
	union {
		const void *given;
		void *taken;
	} cast = { pointer };

	return cast.taken;
}

/* The tree to ask now. It lasts until the next such call, unless ctx->snapshot is held. */
struct modrig_tree *context_tree(const struct kmod_ctx *ctx);
struct snapshot *snapshot_hold(const struct kmod_ctx *ctx);
void snapshot_drop(struct snapshot *snapshot);

/* To be freed; NULL with errno set on failure. */
char *absolute_copy(const char *path);

void logger_start(struct logger *logger);
void logger_finding(void *data, const struct modrig_finding *finding);
void logger_failure(struct logger *logger, int priority, const struct modrig_error *err);

/* Gives @status back, having logged @err if it is negative. */
int logged(const struct kmod_ctx *ctx, int status, const struct modrig_error *err);

/* A new reference, or NULL without memory. @name is normalised, and @alias may be NULL. */
struct kmod_module *module_get(struct kmod_ctx *ctx, const char *name, const char *alias);

/* A copy that lasts as long as @mod. NULL gives NULL. */
const char *module_keep(const struct kmod_module *mod, const char *text);

/* Looks for a module by its own name; the result holds that one or none. */
int module_find(const struct kmod_ctx *ctx, const char *name, const struct modrig_modules **out);
bool module_is_builtin(const struct kmod_module *mod);
bool module_is_blacklisted(const struct kmod_ctx *ctx, const char *name);

/* Plans for this very module, on the context's tree as it is; see context_tree(). */
int module_plan(const struct kmod_module *mod, struct modrig_load_options options,
		const struct modrig_plan **out);

void file_forget(struct kmod_ctx *ctx);

/* Adds a module to the end of @list. On failure, releases the list and leaves NULL. */
int list_add_module(struct kmod_list **list, struct kmod_ctx *ctx, const char *name,
		    const char *alias);

/* Adds what @name resolves to. */
int list_add_lookup(struct kmod_list **list, struct kmod_ctx *ctx, const char *name);

/* Makes a list of an array of pointers in @result, which it takes over. Returns @count. */
int list_of_result(struct kmod_list **list, const void *result, const void *items, size_t count);
void list_free(struct kmod_list *list);
