/* Lint for files that are not read, for depmod.d, and for lists of modules. */
#include <sys/stat.h>

#include "base/str.h"
#include "check/lint.h"
#include "tree/depmod_rules.h"
#include "tree/module_list.h"

struct first_rule {
	const struct line_syntax *syntax;
	unsigned line;
};

static int note_first_rule(void *data, char *line, struct modrig_origin origin,
			   struct modrig_error *err)
{
	struct first_rule *first = data;

	(void)err;
	if (!first->line &&
	    (!first->syntax->keywords || line_keyword(line, first->syntax->keywords) >= 0))
		first->line = origin.line;
	return 0;
}

/* Where the first rule of an unused file is, or 0: a README loses nothing by being ignored. */
static unsigned first_rule_line(const struct conf_file *file, const struct line_syntax *syntax)
{
	struct first_rule first = { syntax, 0 };
	struct conf_file readable = *file;
	struct stat about;

	readable.status = CONF_USED;
	if (stat(file->real_path, &about) == 0 && S_ISREG(about.st_mode))
		conf_file_read(&readable, syntax, NULL, note_first_rule, &first, NULL);
	return first.line;
}

/* One file is often found twice, as /lib is a link to /usr/lib. */
static bool is_same_file(const struct conf_file *a, const struct conf_file *b)
{
	struct stat first;
	struct stat second;

	return stat(a->real_path, &first) == 0 && stat(b->real_path, &second) == 0 &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void report_unused(struct linter *linter, const struct conf_file *file, unsigned line)
{
	const struct modrig_origin origin = { file->path, line };
	/* As in x.conf.disabled or x.conf.dpkg-old, which are meant to be ignored. */
	bool is_set_aside = strstr(path_base(file->path), ".conf");

	if (file->status == CONF_SHADOWED)
		lint_report(linter, MODRIG_LEVEL_WARNING, "shadowed-file", origin, NULL, NULL,
			    "this file is ignored: it is shadowed by %s", file->shadowed_by->path);
	else
		lint_report(linter, is_set_aside ? MODRIG_LEVEL_WARNING : MODRIG_LEVEL_ERROR,
			    "ignored-file", origin, NULL, NULL,
			    "this file is ignored: its name does not end in .conf");
}

void lint_unused_files(struct linter *linter, const struct list *files,
		       const struct line_syntax *syntax)
{
	const struct conf_file *previous = NULL;

	LIST_EACH(const struct conf_file *, file, files) {
		bool is_repeat = previous && is_same_file(previous, file);
		unsigned line =
			file->status == CONF_USED || is_repeat ? 0 : first_rule_line(file, syntax);

		if (line)
			report_unused(linter, file, line);
		previous = file;
	}
}

void lint_depmod(struct linter *linter, const char *const *paths)
{
	struct depmod_rules rules = { 0 };

	if (lint_step(linter,
		      depmod_rules_read(linter->tree, paths, linter->arena, &rules, linter->err)))
		lint_unused_files(linter, &rules.files, &depmod_syntax);
}

static void lint_entry(struct linter *linter, const char *name,
		       const struct module_list_entry *entry)
{
	struct list modules = lint_resolve(linter, name, 0);

	if (!modules.count)
		lint_unknown_module(linter, entry->origin, name, false);
	LIST_EACH(const struct modrig_module *, module, &modules) {
		struct list masks = lint_rules_of(linter, MODRIG_RULE_MASK, module->name);
		const struct modrig_rule *mask = masks.count ? masks.items[0] : NULL;

		if (mask && !module->builtin)
			lint_report(linter, MODRIG_LEVEL_ERROR, "masked", entry->origin,
				    module->name, NULL, "%s is masked by %s:%u", module->name,
				    mask->origin.file, mask->origin.line);
		lint_settings(linter, module, &entry->settings);
	}
}

void lint_lists(struct linter *linter, const char *const *paths)
{
	struct module_list listing = { .tree = linter->tree };

	if (lint_step(linter, module_list_read(&listing, paths, linter->err))) {
		lint_unused_files(linter, &listing.files, &module_list_syntax);
		for (size_t i = 0; linter->names.count && i < listing.names.count; i++)
			lint_entry(linter, listing.names.items[i], listing.entries.items[i]);
	}
	arena_release(&listing.arena);
}
