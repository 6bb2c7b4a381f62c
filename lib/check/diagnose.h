/*
 * Why the kernel refused, or a name matched nothing. Each function sends findings to the tree's
 * reporter, after the caller has reported the failure itself. Call them only if somebody listens.
 */
#pragma once

#include "tree/image.h"
#include "tree/tree.h"

#define FORCE_FLAGS (MODRIG_FORCE_VERMAGIC | MODRIG_FORCE_MODVERSIONS)

struct load_attempt {
	const struct modrig_step *step;
	struct modrig_image *image; /* Open, but perhaps not decoded. */
	unsigned flags;             /* MODRIG_FORCE_... */
	int code;                   /* The kernel's errno, positive. */
	int log;                    /* From kernel_log_open() before the call, or negative. */
};

void diagnose_load(struct modrig_tree *tree, const struct load_attempt *attempt);

void diagnose_not_found(struct modrig_tree *tree, const char *name);

/* @code is the positive errno of delete_module, or EAGAIN if the module was seen to be in use. */
void diagnose_delete(struct modrig_tree *tree, const char *name, int code);
