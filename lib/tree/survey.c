#include "tree/survey.h"

#include <fcntl.h>

#include "base/limits.h"
#include "base/str.h"
#include "format/name.h"
#include "format/records.h"
#include "format/symbols.h"
#include "format/trie.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/image.h"
#include "tree/index_text.h"
#include "tree/selection.h"

struct surveyed {
	const char *name;
	const char *path;
	const char *file;
	struct bytes modinfo; /* Its @data is NULL until read. */
	size_t visit;         /* The last closure that reached it. */
	bool is_on_path;
};

struct survey {
	struct table by_name;
	struct list modules;
	struct list paths;
	size_t visits;
};

/* The files that depmod would index. A build without depmod does not read depmod.d either. */
static int select_modules(struct modrig_tree *tree, struct list *out, struct modrig_error *err)
{
	struct arena *arena = &tree->arena;
	const struct modrig_tree quiet = { .root = tree->root, .release = tree->release };
	struct depmod_rules rules = { 0 };
	struct selection selection = {
		.tree = tree, .rules = &rules, .arena = arena, .walk.threads = 1
	};
	const char *order_path = tree_file(tree, arena, "modules.order");
	char *order = NULL;
	int status = WITH_DEPMOD ? depmod_rules_read(&quiet, NULL, arena, &rules, err) : 0;

	if (status == 0)
		status = selection_add_tree(&selection, err);
	if (status == 0 && WITH_DEPMOD)
		status = selection_add_externals(&selection, err);
	if (status == 0 && order_path)
		status = file_read(order_path, arena, &order, NULL, err);
	selection_order(&selection, order);
	*out = selection.modules;
	return file_is_absent(status) ? 0 : status;
}

int survey_open(struct modrig_tree *tree, struct modrig_error *err)
{
	if (tree->survey)
		return 0;

	struct arena *arena = &tree->arena;
	struct survey *survey = arena_new(arena, struct survey);
	struct list chosen = { 0 };
	int status = survey ? select_modules(tree, &chosen, err) : 0;

	LIST_EACH(const struct selected *, file, &chosen) {
		struct surveyed *module = arena_new(arena, struct surveyed);

		if (!list_add(arena, &survey->modules, module))
			break;
		*module = (struct surveyed){ .name = file->name,
					     .path = file->path,
					     .file = file->file };
		list_add(arena, &survey->paths, file->path);
		table_put(arena, &survey->by_name, file->name, module);
	}
	if (status == 0 && (status = arena_check(arena, err)) == 0)
		tree->survey = survey;
	return status;
}

const struct list *survey_paths(const struct modrig_tree *tree)
{
	return &tree->survey->paths;
}

/* Reads the records, once, and adds any exports to @symbols. A corrupt module has neither. */
static int read_module(struct modrig_tree *tree, struct surveyed *module, struct patterns *symbols,
		       struct modrig_error *err)
{
	if (module->modinfo.data && !symbols)
		return 0;

	struct arena *arena = &tree->arena;
	struct modrig_image image = { 0 };
	struct symbols found = { 0 };
	struct bytes records = bytes_of("");
	const char *path = path_below(arena, tree->directory, module->file);
	int status = path ? image_open(&image, AT_FDCWD, path, err) : fail_memory(err);

	if (status == 0)
		status = image_modinfo(&image, &records, err);
	if (status == 0 && symbols)
		status = symbols_read_names(&image.elf, &found, err);
	if (status == 0 || status == -ENOEXEC) {
		const char *copy = arena_copy(arena, records.data, records.size);

		module->modinfo = (struct bytes){ (const uint8_t *)copy, records.size };
		LIST_EACH(const struct modrig_symbol *, export, &found.exports)
			index_text_add_alias(arena, symbols,
					     arena_join(arena, "symbol:", export->name),
					     module->name);
		status = arena_check(arena, err);
	}
	image_release(&image);
	return status;
}

int survey_aliases(struct modrig_tree *tree, enum modrig_index which, struct patterns *entries,
		   struct modrig_error *err)
{
	LIST_EACH(struct surveyed *, module, &tree->survey->modules) {
		int status = read_module(tree, module,
					 which == MODRIG_INDEX_SYMBOLS ? entries : NULL, err);
		struct bytes records = module->modinfo;
		const char *alias;

		if (status < 0)
			return status;
		while (which == MODRIG_INDEX_ALIAS &&
		       (alias = records_next_value(&records, "alias")))
			index_text_add_alias(&tree->arena, entries,
					     arena_strdup(&tree->arena, alias), module->name);
	}
	return arena_check(&tree->arena, err);
}

struct closure {
	struct modrig_tree *tree;
	struct arena *arena;
	struct list paths; /* In load order. */
	struct modrig_error *err;
};

static int add_closure(struct closure *closure, struct surveyed *module, unsigned depth)
{
	struct survey *survey = closure->tree->survey;

	if (module->is_on_path)
		return fail(closure->err, ELOOP, "module %s is in a dependency cycle",
			    module->name);
	if (module->visit == survey->visits)
		return 0;
	if (depth > LIMIT_DEPENDENCY_DEPTH)
		return fail(closure->err, ELOOP, "dependencies go more than %u deep at %s",
			    LIMIT_DEPENDENCY_DEPTH, module->name);

	int status = read_module(closure->tree, module, NULL, closure->err);
	const char *depends = status == 0 ? records_value(module->modinfo, "depends") : NULL;
	char *names = arena_strdup(closure->arena, depends);
	char *rest = NULL;

	module->visit = survey->visits;
	module->is_on_path = true;
	for (char *name; status == 0 && (names || rest) && (name = strtok_r(names, ", ", &rest));
	     names = NULL) {
		name_normalise(name);

		struct surveyed *needed = table_get(&survey->by_name, name);

		if (needed)
			status = add_closure(closure, needed, depth + 1);
		else if (!strchr(name, '/')) /* Listed all the same, so that it is missed. */
			list_add(closure->arena, &closure->paths,
				 arena_join(closure->arena, name, ".ko"));
	}
	module->is_on_path = false;
	list_add(closure->arena, &closure->paths, module->path);
	return status;
}

static int dependency_line(struct modrig_tree *tree, struct surveyed *module, struct arena *arena,
			   const char **out, struct modrig_error *err)
{
	struct closure closure = { .tree = tree, .arena = arena, .err = err };
	struct text line = { 0 };

	pthread_mutex_lock(&tree->lock);
	tree->survey->visits++;

	int status = add_closure(&closure, module, 0);

	pthread_mutex_unlock(&tree->lock);
	for (size_t i = closure.paths.count; i > 0; i--) {
		text_add_word(&line, " ", closure.paths.items[i - 1]);
		if (i == closure.paths.count)
			text_add_char(&line, ':');
	}
	*out = text_finish(&line, arena);
	return status < 0 ? status : arena_check(arena, err);
}

int survey_find(struct modrig_tree *tree, const char *name, struct arena *arena,
		struct list *values, struct modrig_error *err)
{
	struct surveyed *module = table_get(&tree->survey->by_name, name);
	const char *line;
	int status = module ? dependency_line(tree, module, arena, &line, err) : 0;

	if (module && status == 0 && !trie_values_add(arena, values, line, 0))
		return fail_memory(err);
	return status;
}

int survey_dependency_lines(struct modrig_tree *tree, struct arena *arena, struct patterns *entries,
			    struct modrig_error *err)
{
	LIST_EACH(struct surveyed *, module, &tree->survey->modules) {
		const char *line;
		int status = dependency_line(tree, module, arena, &line, err);

		if (status < 0)
			return status;
		patterns_add(arena, entries, module->name, false, line, entries->all.count);
	}
	return arena_check(arena, err);
}

int survey_modinfo(struct modrig_tree *tree, const char *name, struct bytes *out,
		   struct modrig_error *err)
{
	struct surveyed *module = table_get(&tree->survey->by_name, name);

	pthread_mutex_lock(&tree->lock);

	int status = module ? read_module(tree, module, NULL, err) : 0;

	*out = module && status == 0 ? module->modinfo : bytes_of("");
	pthread_mutex_unlock(&tree->lock);
	return status;
}
