/* Loading the modules that are listed for every boot. */
#include <sys/stat.h>

#include "base/str.h"
#include "boot/verdict.h"
#include "format/name.h"
#include "format/params.h"
#include "format/rules.h"
#include "plan/plan.h"
#include "sys/file.h"
#include "sys/path.h"
#include "sys/running.h"
#include "tree/conf_files.h"

#define CLASSIC_LIST "/etc/modules"

struct entry {
	struct list settings; /* First, so that the planner can take an entry for its settings. */
	struct modrig_origin origin;
};

struct listing {
	struct modrig_tree *tree;
	struct arena arena;
	struct list names;
	struct list entries; /* One for each name. */
};

/* Adds each of the comma-separated @names. */
static void add_names(struct listing *listing, char *names, const char *parameters,
		      struct modrig_origin origin)
{
	struct arena *arena = &listing->arena;
	char *rest = NULL;

	for (const char *name; (name = strtok_r(names, ",\"'", &rest)); names = NULL) {
		struct entry *entry = arena_new(arena, struct entry);

		if (!list_add(arena, &listing->entries, entry))
			return;
		list_add(arena, &listing->names, arena_strdup(arena, name));
		entry->origin = origin;
		params_add_line(arena, &entry->settings, parameters, origin,
				&listing->tree->reporter);
	}
}

static int take_line(void *data, char *line, struct modrig_origin origin, struct modrig_error *err)
{
	struct listing *listing = data;
	bool continues = true;

	for (char *word; continues && (word = line_word(&line));) {
		continues = str_ends_with(word, ",") || *line == ',';
		add_names(listing, word, continues ? "" : line, origin);
	}
	return arena_check(&listing->arena, err);
}

static int read_command_line(struct listing *listing, struct modrig_error *err)
{
	const struct modrig_origin origin = { KERNEL_COMMAND_LINE, 0 };
	struct arena *arena = &listing->arena;
	struct param_token token;
	char *text;
	int status = running_read("/proc/cmdline", arena, &text, err);

	if (status < 0)
		return file_is_absent(status) || status == -EACCES ? 0 : status;
	for (const char *cursor = text; params_next(&cursor, &token);) {
		const char *key = arena_copy(arena, token.name.data, token.name.size);
		char *names = arena_copy(arena, token.value.data, token.value.size);

		if (key && names && name_equal(key, "modules_load"))
			add_names(listing, names, "", origin);
	}
	return 0;
}

/* For BusyBox it may be a directory of options; and Debian links to it from modules-load.d. */
static void add_classic_list(struct listing *listing, struct list *files)
{
	struct arena *arena = &listing->arena;
	const char *root = listing->tree->root;
	struct conf_file *classic = arena_new(arena, struct conf_file);
	struct stat own;
	struct stat other;

	if (!classic)
		return;
	classic->path = arena_join(arena, root ? root : "", CLASSIC_LIST);
	classic->real_path = path_in_root(arena, root, CLASSIC_LIST);
	if (arena->failed || stat(classic->real_path, &own) < 0 || S_ISDIR(own.st_mode))
		return;
	LIST_EACH(const struct conf_file *, file, files) {
		if (file->status == CONF_USED && stat(file->real_path, &other) == 0 &&
		    own.st_dev == other.st_dev && own.st_ino == other.st_ino)
			return;
	}
	list_add(arena, files, classic);
}

static int read_lists(struct listing *listing, struct modrig_error *err)
{
	static const struct line_syntax syntax = { .semicolon_comments = true };
	const struct modrig_tree *tree = listing->tree;
	const struct conf_search search = { .root = tree->root,
					    .directory = "modules-load.d",
					    .reporter = &tree->reporter };
	struct list files = { 0 };
	int status = tree->root ? 0 : read_command_line(listing, err);

	if (status == 0)
		status = conf_files_find(&search, &listing->arena, &files, err);
	if (status == 0)
		add_classic_list(listing, &files);
	LIST_EACH(const struct conf_file *, file, &files) {
		if (status == 0)
			status = conf_file_read(file, &syntax, &tree->reporter, take_line, listing,
						err);
	}
	return status < 0 ? status : arena_check(&listing->arena, err);
}

static void tell_not_found(struct run *run, const char *name, struct modrig_origin origin)
{
	struct modrig_error problem;

	/* A precision of 0 prints nothing for line 0. */
	error_set(&problem, ENOENT, "%s%s%.0u: there is no module '%s' in %s", origin.file,
		  origin.line ? ":" : "", origin.line, name, run->actor.tree->directory);
	run_tell_not_found(run, name, &problem);
}

static int load(struct listing *listing, const struct modrig_plan *plan,
		const struct modrig_load_options *options, struct modrig_error *err)
{
	struct modrig_plan found = *plan;
	struct verdict verdict = { 0 };
	struct list requests = { 0 };
	struct modrig_error told;
	struct run run;
	int status = run_start(&run, listing->tree, &found, options, err);

	if (status < 0)
		return status;
	verdict_watch(&verdict, &run);
	for (size_t i = 0; i < plan->count; i++) {
		const struct entry *entry = listing->entries.items[i];

		if (plan->requests[i]->count)
			list_add(&listing->arena, &requests, plan->requests[i]);
		else
			tell_not_found(&run, plan->requests[i]->name, entry->origin);
	}
	found.count = requests.count;
	found.requests = (const void *)requests.items;

	bool all_found = !verdict.first_failure.code;

	status = run_loading(&run, &told);
	run_end(&run);
	/* A provider that failed does not count if another one of its alias loaded. */
	if (status < 0 || !all_found)
		status = verdict_status(&verdict, err);
	return status < 0 ? status : arena_check(&listing->arena, err);
}

int modrig_autoload(struct modrig_tree *tree, const struct modrig_load_options *given,
		    struct modrig_error *err)
{
	struct listing listing = { .tree = tree };
	const struct modrig_plan *plan = NULL;
	struct modrig_load_options options;
	int status = verdict_options(&options, given, err);

	if (status == 0)
		status = read_lists(&listing, err);
	if (status == 0 && listing.names.count)
		status = plan_make(tree, (const void *)listing.names.items, &listing.entries,
				   &options, &plan, err);
	if (plan)
		status = load(&listing, plan, &options, err);
	modrig_free(plan);
	arena_release(&listing.arena);
	return status;
}
