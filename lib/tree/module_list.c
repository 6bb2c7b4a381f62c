#include "tree/module_list.h"

#include <sys/stat.h>

#include "base/str.h"
#include "format/name.h"
#include "format/params.h"
#include "format/rules.h"
#include "sys/file.h"
#include "sys/path.h"
#include "sys/running.h"
#include "tree/conf_files.h"

#define CLASSIC_LIST "/etc/modules"

const struct line_syntax module_list_syntax = { .semicolon_comments = true };

/* Adds each of the comma-separated @names. */
static void add_names(struct module_list *listing, char *names, const char *parameters,
		      struct modrig_origin origin)
{
	struct arena *arena = &listing->arena;
	char *rest = NULL;

	for (const char *name; (name = strtok_r(names, ",\"'", &rest)); names = NULL) {
		struct module_list_entry *entry = arena_new(arena, struct module_list_entry);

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
	struct module_list *listing = data;
	bool continues = true;

	for (char *word; continues && (word = line_word(&line));) {
		continues = str_ends_with(word, ",") || *line == ',';
		add_names(listing, word, continues ? "" : line, origin);
	}
	return arena_check(&listing->arena, err);
}

static int read_command_line(struct module_list *listing, struct modrig_error *err)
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
static void add_classic_list(struct module_list *listing, struct list *files)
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

int module_list_read(struct module_list *listing, const char *const *paths,
		     struct modrig_error *err)
{
	const struct modrig_tree *tree = listing->tree;
	const struct conf_search search = { .root = tree->root,
					    .directory = "modules-load.d",
					    .paths = paths,
					    .reporter = &tree->reporter };
	struct list *files = &listing->files;
	int status = tree->root || paths ? 0 : read_command_line(listing, err);

	if (status == 0)
		status = conf_files_find(&search, &listing->arena, files, err);
	if (status == 0 && !paths)
		add_classic_list(listing, files);
	LIST_EACH(const struct conf_file *, file, files) {
		if (status == 0)
			status = conf_file_read(file, &module_list_syntax, &tree->reporter,
						take_line, listing, err);
	}
	return status < 0 ? status : arena_check(&listing->arena, err);
}
