/*
 * Parameters that will not arrive, or did not arrive, as meant. The kernel stays the judge: a
 * module is read only on request, or once there is a sign that something is wrong.
 */
#pragma once

#include "check/diagnose.h"
#include "check/param_declared.h"

/* Sets a module's parameters against what it declares. */
struct param_judge {
	const struct reporter *reporter;
	struct arena *arena;
	const char *module;
	enum modrig_level level;
	struct declarations declared;
};

/* Reports an unknown name or an ill-typed value, and returns whether there was none. */
bool parameters_judge(const struct param_judge *judge, const struct modrig_setting *setting);

/* The same as a failure: returns -EINVAL, and reports nothing. */
int parameters_require(const struct param_judge *judge, const struct modrig_setting *setting,
		       struct modrig_error *err);

/*
 * For MODRIG_STRICT: returns -EINVAL, describing the first fault, unless all of @step's settings
 * are sound. Further faults are reported. Reads the open @image, or if NULL the step's file.
 */
int parameters_check(struct modrig_tree *tree, const struct modrig_step *step,
		     struct modrig_image *image, struct modrig_error *err);

/* After a failed load: names each parameter that was rejected. Returns whether there was one. */
bool parameters_explain(struct modrig_tree *tree, const struct load_attempt *attempt,
			const struct list *log_lines);

/* After a successful load: warns of the names that the kernel ignored. */
void parameters_confirm(struct modrig_tree *tree, const struct load_attempt *attempt);

/* Warns that the arguments in @step go nowhere, as its module is loaded or built in. */
void parameters_warn_unused(struct modrig_tree *tree, const struct modrig_step *step);

/* Warns of each of @arguments, such as 'a=1 b=2', whose value reads as more parameters. */
void parameters_warn_joined(struct modrig_tree *tree, const struct modrig_step *step,
			    struct modrig_image *image, const char *const *arguments);

/* insmod's rule: whether @arguments is a single one, of several words that all set parameters. */
bool parameters_are_one_string(struct modrig_image *image, const char *const *arguments);
