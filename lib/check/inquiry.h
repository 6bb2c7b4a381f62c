/* What every explanation starts from: a tree, scratch memory and a way to tell findings. */
#pragma once

#include "tree/tree.h"

struct inquiry {
	struct modrig_tree *tree;
	const struct reporter *reporter;
	struct arena *arena;
	const char *module; /* The subject, or NULL. */
	enum modrig_level level;
	unsigned told;
};

/* Reports a finding at @inquiry's level. @advice may be NULL. */
void tell(struct inquiry *inquiry, const char *kind, const char *advice, const char *format, ...)
	PRINTF_LIKE(4, 5);

/* A file under /proc or /sys, or NULL if it cannot be read. */
char *inquiry_read(struct inquiry *inquiry, const char *path);

/* Whether @tree is that of the running kernel, so that /proc and /sys speak of it. */
bool is_running_kernel(const struct modrig_tree *tree);

/* Strings joined by commas; past the first few they are only counted. */
const char *inquiry_join(struct inquiry *inquiry, const char *const *items, size_t count);

static inline const char *inquiry_join_list(struct inquiry *inquiry, const struct list *strings)
{
	return inquiry_join(inquiry, (const void *)strings->items, strings->count);
}

/* Findings that follow a failure are notes: the failure itself was the error. */
static inline struct inquiry inquiry_after_failure(struct modrig_tree *tree, struct arena *arena,
						   const char *module)
{
	return (struct inquiry){ tree, &tree->reporter, arena, module, MODRIG_LEVEL_NOTE, 0 };
}

/* Each tells what it can show to be so, and nothing otherwise. */
void explain_not_found(struct inquiry *inquiry, const char *name);
void explain_no_directory(struct inquiry *inquiry);
