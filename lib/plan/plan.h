/* Making a plan from within the library. */
#pragma once

#include "tree/tree.h"

/*
 * As modrig_plan_make(). Unless NULL, @settings has a list of struct modrig_setting for each name,
 * which go to that name's modules alone and must outlast the plan.
 */
int plan_make(struct modrig_tree *tree, const char *const *names, const struct list *settings,
	      const struct modrig_load_options *options, const struct modrig_plan **out,
	      struct modrig_error *err);
