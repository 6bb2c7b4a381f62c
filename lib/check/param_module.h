/* The parameters of any module of a tree, built-ins included. */
#pragma once

#include "check/parameters.h"

/*
 * Sets @judge's module and declarations from @module's file, which it opens in the closed @image,
 * or from the kernel's records of a built-in, which leave out undocumented callbacks.
 */
int param_module_read(struct param_judge *judge, struct modrig_tree *tree,
		      const struct modrig_module *module, struct modrig_image *image,
		      struct modrig_error *err);

/* Reports that @setting, from an `options` line, never reaches the built-in that @judge has. */
void param_module_warn_builtin(const struct param_judge *judge,
			       const struct modrig_setting *setting);
