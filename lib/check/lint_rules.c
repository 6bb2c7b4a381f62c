/* Lint for the rules of modprobe.d other than `options`. */
#include "base/str.h"
#include "check/lint.h"
#include "format/name.h"
#include "format/rules.h"
#include "tree/index_text.h"
#include "tree/lookup.h"

static bool is_pattern(const char *name)
{
	return strpbrk(name, "*?[") != NULL;
}

static bool is_module(struct linter *linter, const char *name)
{
	return lint_resolve(linter, name, MODRIG_LOOKUP_NO_ALIASES).count > 0;
}

/* Ruling out a module that this kernel lacks is common and harmless, so only slips count. */
static void lint_subject(struct linter *linter, const struct modrig_rule *rule)
{
	bool is_blacklist = rule->kind == MODRIG_RULE_BLACKLIST;
	bool refuses = is_blacklist || rule->kind == MODRIG_RULE_MASK;

	if (is_pattern(rule->name)) {
		if (is_blacklist)
			lint_report(linter, MODRIG_LEVEL_ERROR, "pattern", rule->origin, rule->name,
				    "name each module, or use 'mask'",
				    "'blacklist %s' has no effect: it takes no patterns",
				    rule->name);
		return;
	}
	if (is_module(linter, rule->name))
		return;

	struct list meant = lint_resolve(linter, rule->name, MODRIG_LOOKUP_NO_CONFIG);
	const struct modrig_module *module = meant.count ? meant.items[0] : NULL;

	if (!module)
		lint_unknown_module(linter, rule->origin, rule->name, true);
	else if (refuses && !module->builtin &&
		 !lint_rules_of(linter, rule->kind, module->name).count)
		lint_report(
			linter, MODRIG_LEVEL_WARNING, "alias-name", rule->origin, module->name,
			arena_join(linter->arena, "use '", rule->keyword, " ", module->name, "'"),
			"'%s' is an alias of %s, and '%s' takes a module's own name", rule->name,
			module->name, rule->keyword);
}

static void lint_alias(struct linter *linter, const struct modrig_rule *rule)
{
	const char *target = rule->value;

	/* These two are the traditional ways to make an alias lead nowhere. */
	if (str_equal(target, "off") || str_equal(target, "null") || is_module(linter, target) ||
	    lint_rules_of(linter, MODRIG_RULE_INSTALL, target).count)
		return;
	if (lint_resolve(linter, target, 0).count)
		lint_report(linter, MODRIG_LEVEL_ERROR, "alias-name", rule->origin, target,
			    "name the module itself",
			    "'%s' is itself an alias, and an alias is resolved only once", target);
	else
		lint_unknown_module(linter, rule->origin, target, false);
}

static void lint_wanted(struct linter *linter, const struct modrig_rule *rule,
			struct modrig_strings names)
{
	for (size_t i = 0; i < names.count; i++) {
		if (!lint_resolve(linter, names.items[i], 0).count)
			lint_unknown_module(linter, rule->origin, names.items[i], false);
	}
}

/* Of the commands for one name only the first runs. */
static void lint_command(struct linter *linter, const struct modrig_rule *rule,
			 struct table *firsts)
{
	const struct modrig_rule *first = table_get(firsts, rule->name);

	if (!first)
		table_put(linter->arena, firsts, rule->name, rule);
	else if (!str_equal(first->value, rule->value))
		lint_conflict(linter, rule->name, rule->value, rule->origin, first->value,
			      first->origin);
}

/* A blacklisted module that nothing else keeps out, and who brings it in. */
struct leak {
	const struct modrig_rule *rule;
	const char *user;
	size_t user_count;
};

struct leaks {
	struct linter *linter;
	struct table by_name;
	struct list all;
};

static void note_user(struct leaks *leaks, const char *name, const char *user)
{
	struct linter *linter = leaks->linter;
	struct leak *leak = name ? table_get(&leaks->by_name, name) : NULL;

	if (!leak || lint_rules_of(linter, MODRIG_RULE_BLACKLIST, user).count ||
	    lint_rules_of(linter, MODRIG_RULE_MASK, user).count)
		return;
	if (!leak->user_count++)
		leak->user = arena_strdup(linter->arena, user);
}

static int note_dependencies(void *data, const char *user, const char *line, uint32_t priority)
{
	struct leaks *leaks = data;
	struct arena *arena = leaks->linter->arena;
	char *paths = arena_strdup(arena, index_dep_colon(line) + 1);

	(void)priority;
	for (const char *path; paths && (path = line_word(&paths));)
		note_user(leaks, name_of_module(arena, path), user);
	return 0;
}

static void note_softdeps(struct leaks *leaks, const char *user, struct modrig_strings names)
{
	for (size_t i = 0; i < names.count; i++) {
		struct list modules =
			lint_resolve(leaks->linter, names.items[i], MODRIG_LOOKUP_NAMES_ONLY);

		LIST_EACH(const struct modrig_module *, module, &modules)
			note_user(leaks, module->name, user);
	}
}

static void report_leak(struct linter *linter, const struct leak *leak)
{
	const char *name = leak->rule->name;
	const char *others = leak->user_count > 1 ? arena_printf(linter->arena, " and %zu more",
								 leak->user_count - 1)
						  : "";

	lint_report(linter, MODRIG_LEVEL_WARNING, "blacklisted-dependency", leak->rule->origin,
		    name, arena_join(linter->arena, "use 'mask ", name, "' if it must never load"),
		    "%s is blacklisted, but still loads as a dependency of %s%s", name, leak->user,
		    others ? others : "");
}

static void find_leaks(struct linter *linter)
{
	struct list blacklist = lint_rules_of(linter, MODRIG_RULE_BLACKLIST, NULL);
	struct list softdeps = lint_rules_of(linter, MODRIG_RULE_SOFTDEP, NULL);
	struct leaks leaks = { .linter = linter };

	LIST_EACH(const struct modrig_rule *, rule, &blacklist) {
		if (lint_rules_of(linter, MODRIG_RULE_MASK, rule->name).count ||
		    lint_rules_of(linter, MODRIG_RULE_INSTALL, rule->name).count)
			continue;

		struct leak *leak = arena_new(linter->arena, struct leak);

		if (list_add(linter->arena, &leaks.all, leak))
			leak->rule = rule;
		table_put(linter->arena, &leaks.by_name, rule->name, leak);
	}
	if (!leaks.all.count)
		return;
	lint_step(linter, modrig_index_each(linter->tree, MODRIG_INDEX_DEP, note_dependencies,
					    &leaks, linter->err));
	LIST_EACH(const struct modrig_rule *, rule, &softdeps) {
		note_softdeps(&leaks, rule->name, rule->pre);
		note_softdeps(&leaks, rule->name, rule->post);
	}
	LIST_EACH(const struct leak *, leak, &leaks.all) {
		if (leak->user)
			report_leak(linter, leak);
	}
}

void lint_other_rules(struct linter *linter)
{
	for (enum modrig_rule_kind kind = 0; kind < RULE_KIND_COUNT; kind++) {
		struct list rules = lint_rules_of(linter, kind, NULL);
		struct table firsts = { 0 };

		LIST_EACH(const struct modrig_rule *, rule, &rules) {
			if (kind == MODRIG_RULE_INSTALL || kind == MODRIG_RULE_REMOVE)
				lint_command(linter, rule, &firsts);
			if (kind == MODRIG_RULE_OPTIONS || rule->from_module)
				continue;
			if (kind == MODRIG_RULE_ALIAS)
				lint_alias(linter, rule);
			else
				lint_subject(linter, rule);
			lint_wanted(linter, rule, rule->pre);
			lint_wanted(linter, rule, rule->post);
		}
	}
	find_leaks(linter);
}
