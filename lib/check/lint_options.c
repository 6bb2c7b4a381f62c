/* Lint for `options` lines and their like on the kernel command line. */
#include "base/str.h"
#include "check/lint.h"
#include "check/param_module.h"
#include "tree/config.h"

/* Of a standard parameter the last value counts; a driver's own may collect them all. */
static void find_conflicts(struct linter *linter, const struct param_judge *judge,
			   const struct list *settings)
{
	struct table last = { 0 };

	for (size_t i = settings->count; i--;) {
		const struct modrig_setting *setting = settings->items[i];
		const struct declaration *entry =
			declarations_find(&judge->declared, linter->arena, setting->name);

		if (!entry || entry->type.kind == PARAM_OWN ||
		    !param_type_accepts(&entry->type, setting->value))
			continue;

		const struct modrig_setting *winner = table_get(&last, entry->name);

		if (!winner)
			table_put(linter->arena, &last, entry->name, setting);
		else if (!param_values_equal(&entry->type, setting->value, winner->value))
			lint_conflict(linter, judge->module, setting->text, setting->origin,
				      winner->text, winner->origin);
	}
}

static void judge_builtin(const struct param_judge *judge, const struct list *settings)
{
	LIST_EACH(const struct modrig_setting *, setting, settings) {
		if (setting->origin.line)
			param_module_warn_builtin(judge, setting);
	}
}

void lint_settings(struct linter *linter, const struct modrig_module *module,
		   const struct list *settings)
{
	if (!settings->count || !(module->path || module->builtin))
		return;

	struct param_judge judge = { .reporter = &linter->reporter,
				     .arena = linter->arena,
				     .module = module->name,
				     .level = MODRIG_LEVEL_ERROR };
	const struct modrig_setting *first = settings->items[0];
	struct modrig_image image = { 0 };
	struct modrig_error problem;

	if (module->builtin) {
		judge_builtin(&judge, settings);
	} else if (param_module_read(&judge, linter->tree, module, &image, &problem) < 0) {
		lint_report(linter, MODRIG_LEVEL_ERROR, "unreadable-module", first->origin,
			    module->name, NULL, "cannot check these parameters: %s",
			    problem.message);
	} else {
		LIST_EACH(const struct modrig_setting *, setting, settings)
			parameters_judge(&judge, setting);
		find_conflicts(linter, &judge, settings);
	}
	image_release(&image);
}

/* @rules all have the same name. */
static void lint_name(struct linter *linter, const char *name, const struct list *rules)
{
	struct list modules = lint_resolve(linter, name, MODRIG_LOOKUP_NO_ALIASES);

	if (!modules.count)
		modules = lint_resolve(linter, name, 0);
	LIST_EACH(const struct modrig_rule *, rule, rules) {
		/* The kernel command line has such words for programs too: systemd.unit=. */
		if (!modules.count && rule->origin.line)
			lint_unknown_module(linter, rule->origin, name, false);
	}
	LIST_EACH(const struct modrig_module *, module, &modules) {
		struct list settings = { 0 };

		/* Options for an alias are applied along with the module's own. */
		lint_step(linter, config_settings(linter->tree, module->name, name, linter->arena,
						  &settings, linter->err));
		lint_settings(linter, module, &settings);
	}
}

void lint_options(struct linter *linter)
{
	struct list rules = lint_rules_of(linter, MODRIG_RULE_OPTIONS, NULL);
	struct table seen = { 0 };

	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		if (!table_add(linter->arena, &seen, rule->name))
			continue;

		struct list same = lint_rules_of(linter, MODRIG_RULE_OPTIONS, rule->name);

		lint_name(linter, rule->name, &same);
	}
}
