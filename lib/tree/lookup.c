#include "tree/lookup.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "base/table.h"
#include "format/codec.h"
#include "format/name.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/config.h"
#include "tree/index.h"
#include "tree/index_text.h"

struct search {
	struct modrig_tree *tree;
	const char *name; /* Normalised. */
	struct arena *arena;
	struct list *modules;
	struct table seen;
	struct modrig_error *err;
};

static struct modrig_module *add_module(struct search *search, const char *name, const char *alias)
{
	if (!name)
		return NULL;
	/* Most requests have one result, and need no table. */
	if (search->modules->count == 1 && !search->seen.count)
		table_add(search->arena, &search->seen,
			  ((struct modrig_module *)search->modules->items[0])->name);
	if (search->modules->count && !table_add(search->arena, &search->seen, name))
		return NULL;

	struct modrig_module *module = arena_new(search->arena, struct modrig_module);

	if (module)
		*module = (struct modrig_module){ .name = arena_strdup(search->arena, name),
						  .alias = alias };
	return module && module->name && list_add(search->arena, search->modules, module) ? module
											  : NULL;
}

static int search_rules(struct search *search, enum modrig_rule_kind kind)
{
	struct arena *arena = search->arena;
	struct list rules = { 0 };
	int status = config_rules(search->tree, kind, search->name, arena, &rules, search->err);

	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		struct modrig_module *module = NULL;

		if (kind == MODRIG_RULE_ALIAS)
			module = add_module(search, rule->value, arena_strdup(arena, rule->name));
		else if (str_equal(rule->name, search->name))
			add_module(search, search->name, NULL);
		if (module)
			module->origin =
				(struct modrig_origin){ arena_strdup(arena, rule->origin.file),
							rule->origin.line };
	}
	return status;
}

static int search_index(struct search *search, enum modrig_index which)
{
	bool is_exact = which == MODRIG_INDEX_DEP || which == MODRIG_INDEX_BUILTIN;
	struct list values = { 0 };
	int status =
		index_find(search->tree, which, search->name, search->arena, &values, search->err);

	LIST_EACH(const struct trie_value *, value, &values) {
		struct modrig_module *module =
			is_exact ? add_module(search, search->name, NULL)
				 : add_module(search, value->text, search->name);

		if (module)
			module->builtin = which >= MODRIG_INDEX_BUILTIN;
	}
	return status;
}

static int search_one_way(struct search *search, enum modrig_match way, unsigned flags)
{
	bool use_aliases = !(flags & MODRIG_LOOKUP_NO_ALIASES);
	bool use_config = use_aliases && !(flags & MODRIG_LOOKUP_NO_CONFIG);
	int status;

	switch (way) {
	case MODRIG_MATCH_CONFIG_ALIAS:
		return use_config ? search_rules(search, MODRIG_RULE_ALIAS) : 0;
	case MODRIG_MATCH_NAME:
		return search_index(search, MODRIG_INDEX_DEP);
	case MODRIG_MATCH_SYMBOL:
		return use_aliases && str_after(search->name, "symbol:")
			       ? search_index(search, MODRIG_INDEX_SYMBOLS)
			       : 0;
	case MODRIG_MATCH_COMMAND:
		status = use_config ? search_rules(search, MODRIG_RULE_INSTALL) : 0;
		return use_config && status == 0 ? search_rules(search, MODRIG_RULE_REMOVE)
						 : status;
	case MODRIG_MATCH_ALIAS:
		return use_aliases ? search_index(search, MODRIG_INDEX_ALIAS) : 0;
	case MODRIG_MATCH_BUILTIN:
		return search_index(search, MODRIG_INDEX_BUILTIN);
	default:
		return use_aliases ? search_index(search, MODRIG_INDEX_BUILTIN_ALIAS) : 0;
	}
}

/* The key for a request, or NULL if nothing can match it. */
static const char *clean_request(struct arena *arena, const char *name)
{
	size_t length = strlen(name);
	const char *suffix = name_suffix(name);

	if (suffix && !strchr(name, '/'))
		length = (size_t)(suffix - name);
	/* Scripts pass the contents of a modalias file, line end and all. */
	while (length && (name[length - 1] == '\n' || name[length - 1] == '\r'))
		length--;

	char *key = length && length <= LIMIT_NAME_BYTES ? arena_copy(arena, name, length) : NULL;

	return key && alias_normalise(key) ? key : NULL;
}

static int search_path(struct search *search, const char *path)
{
	if (access(path, F_OK) < 0)
		return file_is_absent(-errno) ? 0 : fail_errno(search->err, path);

	struct modrig_module *module =
		add_module(search, name_of_module(search->arena, path), NULL);

	return module ? path_absolute(search->arena, path, &module->path, search->err) : 0;
}

int tree_lookup(struct modrig_tree *tree, const char *name, unsigned flags, struct arena *arena,
		struct list *modules, enum modrig_match *match, struct modrig_error *err)
{
	struct search search = { .tree = tree, .arena = arena, .modules = modules, .err = err };
	enum modrig_match way = MODRIG_MATCH_PATH;
	int status = 0;

	if (flags & MODRIG_LOOKUP_ALLOW_PATH &&
	    (name[0] == '/' || str_after(name, "./") || str_after(name, "../")))
		status = search_path(&search, name);
	else
		search.name = clean_request(arena, name);
	while (search.name && status == 0 && !modules->count && way < MODRIG_MATCH_BUILTIN_ALIAS)
		status = search_one_way(&search, ++way, flags);
	*match = modules->count ? way : MODRIG_MATCH_NONE;
	LIST_EACH(struct modrig_module *, module, modules) {
		if (status == 0 && !(flags & MODRIG_LOOKUP_NAMES_ONLY))
			status = tree_describe(tree, module, arena, NULL, err);
	}
	return status < 0 ? status : arena_check(arena, err);
}

/* Indexes from before 2009, and modules outside the tree, have absolute paths. */
static const char *full_path(const struct modrig_tree *tree, struct arena *arena, const char *path)
{
	if (!path || path[0] != '/')
		return arena_join(arena, tree->directory, "/", path);

	const char *own = arena_join(arena, MODULE_DIRECTORY "/", tree->release, "/");
	const char *inside = own ? str_after(path, own) : NULL;

	if (inside)
		return arena_join(arena, tree->directory, "/", inside);
	return path_in_root(arena, tree->root, arena_strdup(arena, path));
}

static void add_file(const struct modrig_tree *tree, struct arena *arena, struct list *modules,
		     const char *path)
{
	struct modrig_module *module = path ? arena_new(arena, struct modrig_module) : NULL;

	if (module)
		*module = (struct modrig_module){ .name = name_of_module(arena, path),
						  .path = full_path(tree, arena, path) };
	if (module && module->name && module->path)
		list_add(arena, modules, module);
}

/* The paths after the colon, which are to be loaded from right to left. */
static void add_dependencies(const struct modrig_tree *tree, const char *paths, struct arena *arena,
			     struct list *dependencies)
{
	for (const char *end = paths + strlen(paths); end > paths;) {
		const char *start = end;

		while (start > paths && !strchr(LINE_SPACES, start[-1]))
			start--;
		if (start < end)
			add_file(tree, arena, dependencies,
				 arena_copy(arena, start, (size_t)(end - start)));
		end = start > paths ? start - 1 : paths;
	}
}

int tree_describe(struct modrig_tree *tree, struct modrig_module *module, struct arena *arena,
		  struct list *dependencies, struct modrig_error *err)
{
	struct list lines = { 0 };
	struct list builtins = { 0 };
	int status = index_find(tree, MODRIG_INDEX_DEP, module->name, arena, &lines, err);

	if (status == 0 && !module->builtin)
		status =
			index_find(tree, MODRIG_INDEX_BUILTIN, module->name, arena, &builtins, err);
	module->builtin |= builtins.count > 0;
	if (status == 0 && lines.count) {
		const char *line = ((const struct trie_value *)lines.items[0])->text;
		const char *colon = index_dep_colon(line);

		if (!module->path)
			module->path = full_path(tree, arena,
						 arena_copy(arena, line, (size_t)(colon - line)));
		if (dependencies)
			add_dependencies(tree, colon + 1, arena, dependencies);
	}

	const char *inside =
		tree->root && module->path ? path_inside(module->path, tree->directory) : NULL;

	if (inside)
		module->path = tree_module_file(tree, arena, inside);
	return status < 0 ? status : arena_check(arena, err);
}

int tree_locate(struct arena *arena, const char **path, struct modrig_error *err)
{
	if (access(*path, F_OK) == 0)
		return 0;

	int code = errno;
	const char *suffix = name_suffix(*path);
	const char *stem = suffix ? arena_copy(arena, *path, (size_t)(suffix - *path)) : NULL;

	for (enum codec codec = CODEC_NONE; stem && code == ENOENT && codec < CODEC_COUNT;
	     codec++) {
		const char *other = arena_join(arena, stem, codec_suffix(codec));

		if (other && access(other, F_OK) == 0) {
			*path = other;
			return 0;
		}
	}
	return arena->failed ? fail_memory(err) : fail_system(err, code, *path);
}

int tree_provider(struct modrig_tree *tree, const char *symbol, struct arena *arena,
		  const char **out, struct modrig_error *err)
{
	const char *key = arena_join(arena, "symbol:", symbol);
	struct list found = { 0 };
	int status = key ? index_find(tree, MODRIG_INDEX_SYMBOLS, key, arena, &found, err) : 0;
	const struct trie_value *first = status == 0 && found.count ? found.items[0] : NULL;

	*out = first ? arena_strdup(arena, first->text) : NULL;
	return status < 0 ? status : arena_check(arena, err);
}

struct name_collector {
	struct arena *arena;
	struct list *names;
};

static int collect_name(void *data, const char *key, const char *value, uint32_t priority)
{
	struct name_collector *collector = data;

	(void)value;
	(void)priority;
	list_add(collector->arena, collector->names, arena_strdup(collector->arena, key));
	return 0;
}

int tree_names(struct modrig_tree *tree, struct arena *arena, struct list *names,
	       struct modrig_error *err)
{
	struct name_collector collector = { arena, names };
	struct list paths = { 0 };
	int status = index_paths(tree, arena, &paths, err);

	LIST_EACH(const char *, path, &paths)
		list_add(arena, names, name_of_module(arena, path));
	if (status == 0)
		status = modrig_index_each(tree, MODRIG_INDEX_BUILTIN, collect_name, &collector,
					   err);
	return status < 0 ? status : arena_check(arena, err);
}

static int publish(struct arena *arena, int status, const struct list *found,
		   enum modrig_match match, const struct modrig_modules **out,
		   struct modrig_error *err)
{
	struct modrig_modules modules = LIST_VIEW(*found);

	modules.match = found->count ? match : MODRIG_MATCH_NONE;
	return arena_publish(arena, status, modules, out, err);
}

int modrig_lookup(struct modrig_tree *tree, const char *name, unsigned flags,
		  const struct modrig_modules **out, struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list found = { 0 };
	enum modrig_match match;
	int status = tree_lookup(tree, name, flags, &arena, &found, &match, err);

	return publish(&arena, status, &found, match, out, err);
}

int modrig_dependencies(struct modrig_tree *tree, const char *name,
			const struct modrig_modules **out, struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list found = { 0 };
	struct modrig_module module = { .name = clean_request(&arena, name) };
	int status = module.name ? tree_describe(tree, &module, &arena, &found, err) : 0;

	return publish(&arena, status, &found, MODRIG_MATCH_NAME, out, err);
}

static bool is_selected(struct arena *arena, const char *path, const char *pattern,
			const char *component)
{
	const char *name = pattern ? name_of_module(arena, path) : NULL;

	if (pattern && (!name || fnmatch(pattern, name, 0) != 0))
		return false;
	return !component || strstr(path, component) || str_after(path, component + 1);
}

int tree_list(struct modrig_tree *tree, const char *pattern, const char *subdirectory,
	      struct arena *arena, struct list *modules, struct modrig_error *err)
{
	struct list paths = { 0 };
	const char *glob = pattern ? clean_request(arena, pattern) : NULL;
	const char *component = arena_join(arena, "/", subdirectory, "/");
	int status = pattern && !glob ? 0 : index_paths(tree, arena, &paths, err);

	LIST_EACH(const char *, path, &paths) {
		if (is_selected(arena, path, glob, component))
			add_file(tree, arena, modules, path);
	}
	return status < 0 ? status : arena_check(arena, err);
}

int modrig_list(struct modrig_tree *tree, const char *pattern, const char *subdirectory,
		const struct modrig_modules **out, struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list found = { 0 };
	int status = tree_list(tree, pattern, subdirectory, &arena, &found, err);

	return publish(&arena, status, &found, MODRIG_MATCH_NAME, out, err);
}
