/* Lint: which files to read and in which syntax, and what its parts share. */
#include "check/lint.h"

#include <sys/stat.h>

#include "base/limits.h"
#include "base/nearest.h"
#include "base/str.h"
#include "tree/config.h"
#include "tree/lookup.h"

bool lint_step(struct linter *linter, int status)
{
	if (linter->status == 0 && status < 0) {
		linter->status = status;
		linter->err = NULL;
	}
	return linter->status == 0;
}

struct list lint_rules_of(struct linter *linter, enum modrig_rule_kind kind, const char *name)
{
	struct list rules = { 0 };

	lint_step(linter,
		  config_rules(linter->tree, kind, name, linter->arena, &rules, linter->err));
	return rules;
}

struct list lint_resolve(struct linter *linter, const char *name, unsigned flags)
{
	struct list modules = { 0 };
	enum modrig_match match;

	lint_step(linter, tree_lookup(linter->tree, name, flags, linter->arena, &modules, &match,
				      linter->err));
	return modules;
}

/* Hardening lists name real modules that a kernel lacks: cramfs is not romfs, nor ipx ips. */
static bool is_likely_slip(const char *name, const char *meant)
{
	return meant && strlen(name) > strlen("ipx") && is_one_edit_from(name, meant);
}

void lint_unknown_module(struct linter *linter, struct modrig_origin origin, const char *name,
			 bool is_harmless)
{
	/* Each search goes through every name, so a file of nothing but unknown ones gets a few. */
	const char *meant =
		linter->searches++ < LIMIT_SUGGESTIONS ? nearest_name(name, &linter->names) : NULL;
	enum modrig_level level = !is_harmless                  ? MODRIG_LEVEL_ERROR
				  : is_likely_slip(name, meant) ? MODRIG_LEVEL_WARNING
								: MODRIG_LEVEL_NOTE;

	if (meant)
		lint_report(linter, level, "unknown-module", origin, name, NULL,
			    "module '%s' is unknown; did you mean '%s'?", name, meant);
	else
		lint_report(linter, level, "unknown-module", origin, name, NULL,
			    "module '%s' is unknown to kernel %s", name, linter->tree->release);
}

void lint_conflict(struct linter *linter, const char *module, const char *lost,
		   struct modrig_origin loser, const char *won, struct modrig_origin winner)
{
	const char *place =
		winner.line ? arena_printf(linter->arena, "at %s:%u", winner.file, winner.line)
			    : "on the kernel command line";
	bool is_elsewhere = winner.line && !str_equal(winner.file, loser.file);

	if (place)
		lint_report(
			linter, winner.line ? MODRIG_LEVEL_ERROR : MODRIG_LEVEL_WARNING, "conflict",
			loser, module,
			is_elsewhere ? "files are read in order of name, whatever their directory"
				     : NULL,
			"'%s' for %s conflicts with '%s' %s, which wins", lost, module, won, place);
}

/*
 * A distribution's files serve every kernel and are there to be overridden, so how they fit this
 * kernel and the other files is no fault of theirs.
 */
static bool is_excused(const struct modrig_finding *finding)
{
	static const char *const kinds[] = { "unknown-module", "builtin-options",        "conflict",
					     "alias-name",     "blacklisted-dependency", NULL };
	const char *file = finding->origin.file;

	return file && strstr(file, "/lib/modprobe.d/") && !strstr(file, "/local/lib/") &&
	       line_keyword(finding->kind, kinds) >= 0;
}

static void keep(void *findings, const struct modrig_finding *finding)
{
	struct modrig_finding copy = *finding;

	if (is_excused(finding))
		copy.level = MODRIG_LEVEL_NOTE;
	findings_keep(findings, &copy);
}

/* Where a reader has lost or dropped something, its warning is lint's error. */
static void keep_from_reader(void *findings, const struct modrig_finding *finding)
{
	struct modrig_finding copy = *finding;

	if ((copy.origin.line || str_equal(copy.kind, "unreadable-file")) &&
	    !str_equal(copy.kind, "no-break-space") && !str_equal(copy.kind, "ambiguous-value"))
		copy.level = MODRIG_LEVEL_ERROR;
	findings_keep(findings, &copy);
}

static enum modrig_syntax syntax_of(const char *path, const struct stat *about)
{
	static const struct {
		const char *name;
		bool is_directory;
		enum modrig_syntax syntax;
	} places[] = {
		{ "modprobe.d", true, MODRIG_SYNTAX_MODPROBE },
		{ "depmod.d", true, MODRIG_SYNTAX_DEPMOD },
		{ "depmod.conf", false, MODRIG_SYNTAX_DEPMOD },
		{ "modules-load.d", true, MODRIG_SYNTAX_LIST },
		{ "modules", false, MODRIG_SYNTAX_LIST },
	};
	size_t end = strlen(path);

	while (end && !S_ISDIR(about->st_mode) && path[end - 1] != '/')
		end--;
	while (end && path[end - 1] == '/')
		end--;
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		size_t length = strlen(places[i].name);

		if (places[i].is_directory
			    ? end >= length && !strncmp(path + end - length, places[i].name, length)
			    : str_equal(path_base(path), places[i].name))
			return places[i].syntax;
	}
	return MODRIG_SYNTAX_MODPROBE;
}

static int sort_by_syntax(const char *const *paths, enum modrig_syntax syntax, struct arena *arena,
			  struct list *by_syntax, struct modrig_error *err)
{
	struct stat about;

	if ((unsigned)syntax > MODRIG_SYNTAX_LIST)
		return fail(err, EINVAL, "there is no syntax number %u", (unsigned)syntax);
	for (; paths && *paths; paths++) {
		/* The readers take a missing file for an empty one, which would pass. */
		if (stat(*paths, &about) < 0)
			return fail_errno(err, *paths);
		list_add(arena, &by_syntax[syntax ? syntax : syntax_of(*paths, &about)], *paths);
	}
	return arena_check(arena, err);
}

static void lint_modprobe(struct linter *linter)
{
	const struct list *files;

	if (!lint_step(linter, config_files(linter->tree, &files, linter->err)))
		return;
	lint_unused_files(linter, files, &rules_syntax);
	/* This reads the files under /etc/modules too. */
	lint_rules_of(linter, MODRIG_RULE_OPTIONS, NULL);
	if (linter->names.count) {
		lint_options(linter);
		lint_other_rules(linter);
	}
}

static void run(struct linter *linter, const struct list *by_syntax, bool whole_tree,
		enum modrig_syntax syntax)
{
	lint_step(linter, tree_names(linter->tree, linter->arena, &linter->names, linter->err));
	if (!linter->names.count)
		lint_report(linter, MODRIG_LEVEL_WARNING, "no-modules", NO_ORIGIN, NULL, NULL,
			    "there are no modules in %s, so names and values are not checked",
			    linter->tree->directory);
	for (enum modrig_syntax each = MODRIG_SYNTAX_MODPROBE; each <= MODRIG_SYNTAX_LIST; each++) {
		const char *const *paths = (const void *)by_syntax[each].items;

		if (whole_tree ? each != (syntax ? syntax : MODRIG_SYNTAX_MODPROBE) : !paths)
			continue;
		if (each == MODRIG_SYNTAX_MODPROBE)
			lint_modprobe(linter);
		else
			(each == MODRIG_SYNTAX_DEPMOD ? lint_depmod : lint_lists)(linter, paths);
	}
}

static int compare_findings(const void *left, const void *right)
{
	const struct modrig_finding *a = *(const struct modrig_finding *const *)left;
	const struct modrig_finding *b = *(const struct modrig_finding *const *)right;
	int order =
		strcmp(a->origin.file ? a->origin.file : "", b->origin.file ? b->origin.file : "");

	if (!order)
		order = (a->origin.line > b->origin.line) - (a->origin.line < b->origin.line);
	return order ? order : strcmp(a->message, b->message);
}

/* One fault can be reached twice, as through a module and its alias. */
static struct list sorted_once(struct findings *findings)
{
	struct list unique = { 0 };

	if (findings->arena->failed)
		return unique;
	list_sort(&findings->all, compare_findings);
	for (size_t i = 0; i < findings->all.count; i++) {
		void **item = &findings->all.items[i];

		if (i == 0 || compare_findings(item - 1, item))
			list_add(findings->arena, &unique, *item);
	}
	return unique;
}

int modrig_lint(struct modrig_tree *tree, const char *const *paths, enum modrig_syntax syntax,
		const struct modrig_findings **out, struct modrig_error *err)
{
	struct arena result = { 0 };
	struct arena scratch = { 0 };
	struct findings findings = { .arena = &result };
	struct list by_syntax[MODRIG_SYNTAX_LIST + 1] = { 0 };
	struct linter linter = { .arena = &scratch, .reporter = { keep, &findings }, .err = err };

	lint_step(&linter, sort_by_syntax(paths, syntax, &scratch, by_syntax, err));

	/* A tree warns only the first time that it reads a file, so lint opens one of its own. */
	const struct list *own = &by_syntax[MODRIG_SYNTAX_MODPROBE];
	const struct modrig_tree_options options = {
		.size = sizeof(options),
		.root = tree->root,
		.release = tree->release,
		.directory = tree->directory,
		.config = !paths       ? tree->config_paths
			  : own->count ? (const void *)own->items
				       : (const char *const[]){ NULL },
		.report = keep_from_reader,
		.report_data = &findings,
	};

	if (linter.status == 0 && lint_step(&linter, modrig_tree_open(&options, &linter.tree, err)))
		run(&linter, by_syntax, !paths, syntax);
	lint_step(&linter, arena_check(&scratch, linter.err));
	modrig_tree_close(linter.tree);
	arena_release(&scratch);

	struct list unique = sorted_once(&findings);
	struct modrig_findings view = LIST_VIEW(unique);

	return arena_publish(&result, linter.status, view, out, err);
}
