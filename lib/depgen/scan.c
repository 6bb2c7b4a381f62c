#include "base/limits.h"
#include "base/str.h"
#include "depgen/depgen.h"
#include "format/name.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/depmod_rules.h"

#define UNPLACED UINT32_MAX

struct scan {
	struct depgen *run;
	walk_stat_fn inspect;
	void *data;
	struct depmod_rules rules;
	struct arena scratch;
	struct list found;
	struct table by_name;
	struct modrig_error *err;
};

static bool is_better(const struct depmod_rules *rules, const char *path, const char *rival)
{
	int64_t rank = depmod_rules_rank(rules, path);
	int64_t rival_rank = depmod_rules_rank(rules, rival);

	return rank != rival_rank ? rank < rival_rank : strcmp(path, rival) < 0;
}

static void consider(struct scan *scan, const char *path, const char *file)
{
	struct depgen *run = scan->run;
	const char *name = path && file ? name_of_module(&run->arena, path) : NULL;

	/* Such as the "._x.ko" that macOS leaves beside "x.ko". */
	if (!name || !*name)
		return;
	if (!text_is_plain(path, "\t:") || !text_is_plain(name, " \\")) {
		depgen_report(&run->tree->reporter, ERROR, "bad-path", name,
			      "ignoring %s: an index cannot hold a control character or colon in a "
			      "path, nor a space or backslash in a name",
			      path);
		run->fault_count++;
		return;
	}

	void **place = table_place(&scan->scratch, &scan->by_name, name, strlen(name));

	if (!place)
		return;

	struct depgen_module *module = *place;

	if (!module) {
		module = *place = arena_new(&run->arena, struct depgen_module);
		if (!list_add(&run->arena, &scan->found, module))
			return;
	} else if (!is_better(&scan->rules, path, module->path)) {
		return;
	}
	*module = (struct depgen_module){
		.name = name, .path = path, .file = file, .index = UNPLACED
	};
}

/* A file inside the module directory is known by its relative path, however it was found. */
static const char *indexed_path(const struct scan *scan, const char *path, const char *on_host)
{
	const char *inside = on_host ? str_after(on_host, scan->run->tree->directory) : NULL;

	return inside && *inside == '/' ? inside + strspn(inside, "/") : path;
}

static int scan_operands(struct scan *scan, const char *const *files)
{
	for (; *files; files++) {
		if (**files != '/')
			return fail(scan->err, EINVAL, "%s: not absolute path.", *files);
		consider(scan, indexed_path(scan, *files, *files), *files);
	}
	return 0;
}

static struct walk walk_of(const struct scan *scan, const char *directory)
{
	const struct modrig_tree *tree = scan->run->tree;
	bool in_root = tree->root && *tree->root && str_after(directory, tree->root);

	return (struct walk){ directory,       in_root ? tree->root : NULL, &scan->rules.excludes,
			      &tree->reporter, scan->run->threads,          scan->inspect,
			      scan->data };
}

static int scan_external(struct scan *scan, const char *directory)
{
	struct arena *arena = &scan->run->arena;
	const char *real = path_in_root(arena, scan->run->tree->root, directory);
	struct modrig_error problem;
	struct list paths = { 0 };

	if (!real)
		return fail_memory(scan->err);

	struct walk walk = walk_of(scan, real);
	int status = walk_run(&walk, arena, &paths, &problem);

	if (status < 0)
		return file_is_absent(status) ? 0 : fail_with(scan->err, &problem);
	LIST_EACH(const char *, path, &paths)
		consider(scan,
			 indexed_path(scan, arena_join(arena, directory, "/", path),
				      arena_join(arena, real, "/", path)),
			 path_below(arena, real, walk_locate(&walk, arena, path)));
	return 0;
}

static int scan_directories(struct scan *scan)
{
	struct depgen *run = scan->run;
	struct walk walk = walk_of(scan, run->tree->directory);
	struct list paths = { 0 };
	int status = depmod_rules_read(run->tree, run->options.config, &scan->scratch, &scan->rules,
				       scan->err);

	if (status == 0)
		status = walk_run(&walk, &run->arena, &paths, scan->err);
	if (status < 0)
		return status;
	table_reserve(&scan->scratch, &scan->by_name, paths.count);
	LIST_EACH(const char *, path, &paths)
		consider(scan, path, walk_locate(&walk, &run->arena, path));
	for (size_t i = 0; i < scan->rules.externals.count && status == 0; i++)
		status = scan_external(scan, scan->rules.externals.items[i]);
	return status;
}

static void place(struct depgen *run, struct depgen_module *module)
{
	module->index = (uint32_t)run->modules.count;
	list_add(&run->arena, &run->modules, module);
}

/* modules.order names a file without its compression suffix. */
static struct depgen_module *find_listed(struct scan *scan, const char *line)
{
	const char *name = name_of_module(&scan->scratch, line);
	struct depgen_module *module = name ? table_get(&scan->by_name, name) : NULL;
	const char *rest = module ? str_after(module->path, line) : NULL;

	return rest && str_ends_with(line, ".ko") && (!*rest || *rest == '.') ? module : NULL;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp((*(const struct depgen_module *const *)a)->path,
		      (*(const struct depgen_module *const *)b)->path);
}

static int put_in_order(struct scan *scan)
{
	struct depgen *run = scan->run;
	struct list unlisted = { 0 };
	char *lines = NULL;
	int status = depgen_read_input(run->tree, "modules.order", &run->tree->reporter,
				       &scan->scratch, &lines, NULL, scan->err);

	for (const char *line; (line = depgen_next_line(&lines));) {
		struct depgen_module *module = find_listed(scan, line);

		if (module && module->index == UNPLACED)
			place(run, module);
	}
	LIST_EACH(struct depgen_module *, module, &scan->found) {
		if (module->index == UNPLACED)
			list_add(&scan->scratch, &unlisted, module);
	}
	list_sort(&unlisted, compare_paths);
	LIST_EACH(struct depgen_module *, module, &unlisted)
		place(run, module);
	return status;
}

static int find_modules(struct scan *scan)
{
	const char *const *files = scan->run->options.files;
	int status = files ? scan_operands(scan, files) : scan_directories(scan);

	if (status == 0 && scan->found.count > LIMIT_MODULES)
		return fail(scan->err, EFBIG, "more than the limit of %u modules", LIMIT_MODULES);
	return status;
}

static int finish(struct scan *scan, int status)
{
	if (status == 0 && (scan->scratch.failed || scan->run->arena.failed))
		status = fail_memory(scan->err);
	arena_release(&scan->scratch);
	return status;
}

int depgen_scan(struct depgen *run, struct modrig_error *err)
{
	struct scan scan = { .run = run, .err = err };
	int status = find_modules(&scan);

	/* Once memory has run out, a module may lack its path. */
	return finish(&scan, status < 0 || run->arena.failed ? status : put_in_order(&scan));
}

int depgen_list(struct depgen *run, walk_stat_fn inspect, void *data, struct modrig_error *err)
{
	struct scan scan = { .run = run, .inspect = inspect, .data = data, .err = err };
	int status = find_modules(&scan);

	run->modules = scan.found;
	return finish(&scan, status);
}
