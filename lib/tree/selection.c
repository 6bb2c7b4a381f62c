#include "tree/selection.h"

#include "base/str.h"
#include "format/name.h"
#include "sys/file.h"
#include "sys/path.h"

static bool is_better(const struct depmod_rules *rules, const char *path, const char *rival)
{
	int64_t rank = depmod_rules_rank(rules, path);
	int64_t rival_rank = depmod_rules_rank(rules, rival);

	return rank != rival_rank ? rank < rival_rank : strcmp(path, rival) < 0;
}

static void consider(struct selection *selection, const char *path, const char *file)
{
	struct arena *arena = selection->arena;
	const char *name = path && file ? name_of_module(arena, path) : NULL;

	/* The "._x.ko" that macOS leaves beside "x.ko" has no name. */
	if (!name || !*name ||
	    (selection->admits && !selection->admits(selection->data, path, name)))
		return;

	void **place = table_place(arena, &selection->by_name, name, strlen(name));

	if (!place)
		return;

	struct selected *module = *place;

	if (!module) {
		module = arena_new(arena, struct selected);
		if (!list_add(arena, &selection->modules, module))
			return;
		*place = module;
	} else if (!is_better(selection->rules, path, module->path)) {
		return;
	}
	*module = (struct selected){ .name = name, .path = path, .file = file };
}

/* A file inside the module directory is known by its relative path, however it was found. */
static const char *indexed_path(const struct selection *selection, const char *path,
				const char *on_host)
{
	const char *inside = on_host ? path_inside(on_host, selection->tree->directory) : NULL;

	return inside ? inside : path;
}

void selection_add_file(struct selection *selection, const char *file)
{
	consider(selection, indexed_path(selection, file, file), file);
}

static int walk_directory(struct selection *selection, const char *directory, struct list *paths,
			  struct modrig_error *err)
{
	struct walk *walk = &selection->walk;

	walk->directory = directory;
	walk->root = tree_root_of(selection->tree, directory);
	walk->excluded_names = &selection->rules->excludes;
	return walk_run(walk, selection->arena, paths, err);
}

int selection_add_tree(struct selection *selection, struct modrig_error *err)
{
	struct list paths = { 0 };
	int status = walk_directory(selection, selection->tree->directory, &paths, err);

	if (status < 0)
		return status;
	table_reserve(selection->arena, &selection->by_name, paths.count);
	LIST_EACH(const char *, path, &paths)
		consider(selection, path, walk_locate(&selection->walk, selection->arena, path));
	return 0;
}

static int add_external(struct selection *selection, const char *directory,
			struct modrig_error *err)
{
	struct arena *arena = selection->arena;
	const char *real = path_in_root(arena, selection->tree->root, directory);
	struct modrig_error problem;
	struct list paths = { 0 };

	if (!real)
		return fail_memory(err);

	int status = walk_directory(selection, real, &paths, &problem);

	if (status < 0)
		return file_is_absent(status) ? 0 : fail_with(err, &problem);
	LIST_EACH(const char *, path, &paths)
		consider(selection,
			 indexed_path(selection, arena_join(arena, directory, "/", path),
				      arena_join(arena, real, "/", path)),
			 path_below(arena, real, walk_locate(&selection->walk, arena, path)));
	return 0;
}

int selection_add_externals(struct selection *selection, struct modrig_error *err)
{
	const struct list *externals = &selection->rules->externals;
	int status = 0;

	for (size_t i = 0; i < externals->count && status == 0; i++)
		status = add_external(selection, externals->items[i], err);
	return status;
}

/* modules.order names a file without its compression suffix. */
static struct selected *find_listed(struct selection *selection, const char *line)
{
	const char *name = name_of_module(selection->arena, line);
	struct selected *module = name ? table_get(&selection->by_name, name) : NULL;
	const char *rest = module ? str_after(module->path, line) : NULL;

	return rest && str_ends_with(line, ".ko") && (!*rest || *rest == '.') ? module : NULL;
}

static void place(struct arena *arena, struct list *ordered, struct selected *module)
{
	if (module && !module->is_placed) {
		module->is_placed = true;
		list_add(arena, ordered, module);
	}
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp((*(const struct selected *const *)a)->path,
		      (*(const struct selected *const *)b)->path);
}

void selection_order(struct selection *selection, char *lines)
{
	struct list ordered = { 0 };

	for (const char *line; (line = str_next_line(&lines));)
		place(selection->arena, &ordered, find_listed(selection, line));

	size_t listed = ordered.count;

	LIST_EACH(struct selected *, module, &selection->modules)
		place(selection->arena, &ordered, module);
	if (ordered.count > listed)
		list_sort(&(struct list){ ordered.items + listed, ordered.count - listed, 0 },
			  compare_paths);
	selection->modules = ordered;
}
