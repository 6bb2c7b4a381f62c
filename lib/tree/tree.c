#include "tree/tree.h"

#include <stdlib.h>

#include "base/options.h"
#include "base/str.h"
#include "base/text.h"
#include "sys/file.h"
#include "sys/kernel.h"
#include "sys/path.h"
#include "tree/index.h"

static int choose_release(struct modrig_tree *tree, const char *modules, struct modrig_error *err)
{
	struct list present = { 0 };
	struct text names = { 0 };
	struct utsname identity;

	if (tree->root) {
		const char *path = path_in_root(&tree->arena, tree->root, modules);
		int status =
			path ? directory_list(path, &tree->arena, &present, err) : fail_memory(err);

		if (status < 0 && !file_is_absent(status))
			return status;
		if (present.count == 1) {
			tree->release = present.items[0];
			return 0;
		}
	}

	int status = kernel_identity(&identity);

	if (status < 0)
		return fail_system(err, -status, "the kernel's release");
	tree->release = arena_strdup(&tree->arena, identity.release);
	if (!present.count || list_has_string(&present, identity.release))
		return 0;
	LIST_EACH(const char *, name, &present)
		text_add_word(&names, ", ", name);
	status = fail(err, EINVAL, "%s holds several kernels; name one of: %s", tree->root,
		      text_string(&names));
	text_release(&names);
	return status;
}

static int open_root(struct modrig_tree *tree, const char *root, struct modrig_error *err)
{
	struct list unused = { 0 };
	int status = path_absolute(&tree->arena, root, &tree->root, err);

	/* A mistyped root would otherwise pass for a system with nothing wrong in it. */
	return status < 0 || !*tree->root ? status
					  : directory_list(root, &tree->arena, &unused, err);
}

static int choose_directory(struct modrig_tree *tree, const struct modrig_tree_options *options,
			    struct modrig_error *err)
{
	struct arena *arena = &tree->arena;
	const char *base = options->basedir ? options->basedir : "";
	int status = 0;

	tree->release = arena_strdup(arena, options->release);
	if (options->directory) {
		status = path_absolute(arena, options->directory, &tree->directory, err);
		if (status == 0 && !tree->release)
			tree->release = path_base(tree->directory);
		return status;
	}
	if (!tree->root)
		status = path_absolute(arena, base, &base, err);

	const char *inner =
		options->module_directory ? options->module_directory : MODULE_DIRECTORY;
	const char *modules = arena_join(arena, base, *inner == '/' ? "" : "/", inner);

	if (status == 0 && !tree->release)
		status = choose_release(tree, modules, err);
	tree->directory =
		path_in_root(arena, tree->root, arena_join(arena, modules, "/", tree->release));
	return status;
}

static int configure(struct modrig_tree *tree, const struct modrig_tree_options *options,
		     struct modrig_error *err)
{
	int status = options->root ? open_root(tree, options->root, err) : 0;

	tree->reporter = (struct reporter){ options->report, options->report_data };
	if (options->config) {
		size_t count = 0;

		while (options->config[count])
			count++;

		const char **paths = arena_array(&tree->arena, count + 1, sizeof(*paths));

		while (paths && count--)
			paths[count] = arena_strdup(&tree->arena, options->config[count]);
		tree->config_paths = paths;
	}
	if (status == 0)
		status = choose_directory(tree, options, err);
	return status < 0 ? status : arena_check(&tree->arena, err);
}

int modrig_tree_open(const struct modrig_tree_options *given, struct modrig_tree **out,
		     struct modrig_error *err)
{
	struct modrig_tree_options options;
	int status = options_copy(&options, sizeof(options), given, err);

	if (status < 0)
		return status;

	struct modrig_tree *tree = calloc(1, sizeof(*tree));

	if (!tree)
		return fail_memory(err);
	pthread_mutex_init(&tree->lock, NULL);
	status = configure(tree, &options, err);
	if (status < 0)
		modrig_tree_close(tree);
	else
		*out = tree;
	return status;
}

void modrig_tree_close(struct modrig_tree *tree)
{
	if (!tree)
		return;
	for (size_t i = 0; i < INDEX_COUNT; i++)
		index_close(tree->indexes[i]);
	arena_release(&tree->arena);
	pthread_mutex_destroy(&tree->lock);
	free(tree);
}

const char *tree_root_of(const struct modrig_tree *tree, const char *directory)
{
	return tree->root && *tree->root && path_inside(directory, tree->root) ? tree->root : NULL;
}

const char *tree_file(const struct modrig_tree *tree, struct arena *arena, const char *name)
{
	const char *root = tree_root_of(tree, tree->directory);

	return root ? path_in_root_from(arena, root, tree->directory, name)
		    : arena_join(arena, tree->directory, "/", name);
}

const char *tree_module_file(struct modrig_tree *tree, struct arena *arena, const char *path)
{
	const char *root = tree_root_of(tree, tree->directory);
	const char *base = path_base(path);

	if (!root)
		return tree_file(tree, arena, path);
	pthread_mutex_lock(&tree->lock);

	const char *folder = table_find(&tree->folders, path, (size_t)(base - path));

	if (!folder) {
		const char *relative = arena_copy(&tree->arena, path, (size_t)(base - path));

		folder = tree_file(tree, &tree->arena, relative);
		table_put(&tree->arena, &tree->folders, relative, folder);
	}
	pthread_mutex_unlock(&tree->lock);
	return folder ? path_in_root_from(arena, root, folder, base) : tree_file(tree, arena, path);
}

const char *modrig_tree_directory(const struct modrig_tree *tree)
{
	return tree->directory;
}

const char *modrig_tree_release(const struct modrig_tree *tree)
{
	return tree->release;
}
