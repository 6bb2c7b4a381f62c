/* Which configuration goes into a bundle: the rules, not the files, which may include others. */
#include <fnmatch.h>

#include "base/str.h"
#include "base/text.h"
#include "boot/bundle.h"
#include "format/rules.h"
#include "tree/config.h"
#include "tree/lookup.h"

static bool is_glob(const char *name)
{
	return strpbrk(name, "*?[");
}

static bool matches_member(const struct bundle *bundle, const char *name)
{
	const struct table *members = &bundle->members;

	for (size_t i = 0; is_glob(name) && i < members->capacity; i++) {
		if (members->slots[i].key && fnmatch(name, members->slots[i].key, 0) == 0)
			return true;
	}
	return table_get(members, name);
}

/* Sets *@out if @name resolves to a member, and *@exists if it resolves at all. */
static int leads_to_member(struct bundle *bundle, const char *name, unsigned flags, bool *out,
			   bool *exists)
{
	struct list modules = { 0 };
	enum modrig_match match;
	int status = tree_lookup(bundle->tree, name, flags | MODRIG_LOOKUP_NAMES_ONLY,
				 &bundle->arena, &modules, &match, bundle->err);

	LIST_EACH(const struct modrig_module *, module, &modules)
		*out |= table_get(&bundle->members, module->name) != NULL;
	*exists = modules.count > 0;
	return status;
}

static int applies(struct bundle *bundle, const struct modrig_rule *rule, bool *out)
{
	bool exists = true;
	int status = 0;

	*out = matches_member(bundle, rule->name);
	if (rule->kind == MODRIG_RULE_ALIAS) {
		status = leads_to_member(bundle, rule->value, MODRIG_LOOKUP_NO_ALIASES, out,
					 &exists);
		/* "alias PATTERN off" may hide any of the members' own aliases. */
		*out |= !exists && is_glob(rule->name);
	}
	/* A rule for an alias bears on what the alias leads to, and on what it would without. */
	if (status == 0 && !*out)
		status = leads_to_member(bundle, rule->name, 0, out, &exists);
	if (status == 0 && !*out)
		status = leads_to_member(bundle, rule->name, MODRIG_LOOKUP_NO_CONFIG, out, &exists);
	return status;
}

static void add_rule(struct bundle *bundle, const struct modrig_rule *rule, struct table *sources)
{
	const struct modrig_finding finding = { .level = MODRIG_LEVEL_WARNING,
						.kind = "command-not-bundled",
						.origin = rule->origin,
						.module = rule->name };

	list_add(&bundle->arena, &bundle->rules, rule);
	if (table_add(&bundle->arena, sources, rule->origin.file))
		bundle_add_file(bundle, "configuration",
				arena_strdup(&bundle->arena, rule->origin.file), BUNDLE_RULES_FILE);
	if (rule->kind == MODRIG_RULE_INSTALL)
		report(&bundle->tree->reporter, finding,
		       "the bundle has the install command of %s, but not the programs that it runs",
		       rule->name);
}

int bundle_choose_rules(struct bundle *bundle)
{
	struct table sources = { 0 };
	struct list rules = { 0 };
	int status = 0;

	for (unsigned kind = 0; kind < RULE_KIND_COUNT && status == 0; kind++)
		status =
			config_rules(bundle->tree, kind, NULL, &bundle->arena, &rules, bundle->err);
	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		bool wanted = false;

		if (status == 0 && !rule->from_module &&
		    !str_equal(rule->origin.file, KERNEL_COMMAND_LINE))
			status = applies(bundle, rule, &wanted);
		if (wanted)
			add_rule(bundle, rule, &sources);
	}
	return status;
}

/* The line reader drops a backslash, and keeps the byte after it from starting a comment. */
static void add_escaped(struct text *text, const char *words)
{
	for (; *words; words++) {
		if (*words == '\\' || *words == '#')
			text_add_char(text, '\\');
		text_add_char(text, *words);
	}
}

const char *bundle_rules_text(struct bundle *bundle)
{
	struct text text = { 0 };

	text_add(&text,
		 "# The rules that bear on the bundled modules. Written by modrig bundle.\n");
	LIST_EACH(const struct modrig_rule *, rule, &bundle->rules) {
		bool cancels = rule->kind == MODRIG_RULE_SOFTDEP && !*rule->value;

		text_printf(&text, "%s ", rule->keyword);
		add_escaped(&text, rule->name);
		text_add(&text, *rule->value ? " " : cancels ? " pre: post:" : "");
		add_escaped(&text, rule->value);
		text_add_char(&text, '\n');
	}
	return text_finish(&text, &bundle->arena);
}
