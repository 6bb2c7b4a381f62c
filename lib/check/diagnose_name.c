/* Why a name matched nothing. */
#include "base/nearest.h"
#include "base/str.h"
#include "check/diagnose.h"
#include "check/inquiry.h"
#include "format/name.h"
#include "sys/file.h"
#include "tree/lookup.h"
#include "tree/walk.h"

void explain_no_directory(struct inquiry *inquiry)
{
	const struct modrig_tree *tree = inquiry->tree;
	struct list present = { 0 };
	const char *parent = arena_copy(inquiry->arena, tree->directory,
					(size_t)(path_base(tree->directory) - tree->directory));

	if (parent)
		directory_list(parent, inquiry->arena, &present, NULL);
	tell(inquiry, "no-directory",
	     present.count ? "if the kernel was upgraded, reboot; else install this one's modules"
			   : "install this kernel's modules",
	     "there is no module directory for kernel %s%s%s", tree->release,
	     present.count ? ", only for " : "", inquiry_join_list(inquiry, &present));
}

static void explain_unindexed(struct inquiry *inquiry, const char *name, const struct list *files)
{
	LIST_EACH(const char *, path, files) {
		const char *module = name_of_module(inquiry->arena, path);

		if (module && str_equal(module, name) && !inquiry->told)
			tell(inquiry, "stale-index", "run depmod",
			     "%s/%s exists, but is not in the index", inquiry->tree->directory,
			     path);
	}
}

void explain_not_found(struct inquiry *inquiry, const char *name)
{
	struct arena *arena = inquiry->arena;
	struct list files = { 0 };
	struct list names = { 0 };
	const char *module = name_of_module(arena, name);

	if (strchr(name, '/') && name_suffix(name)) {
		if (name[0] != '/' && name[0] != '.')
			tell(inquiry, "path-as-name", "to mean a file, start its path with ./",
			     "'%s' was taken as a module's name", name);
		return;
	}
	if (file_is_absent(directory_list(inquiry->tree->directory, arena, &names, NULL)))
		explain_no_directory(inquiry);
	/* A device without a driver is routine, and no misspelling. */
	if (inquiry->told || !module || strpbrk(name, ":/"))
		return;
	walk_modules(inquiry->tree->directory, NULL, &(struct reporter){ 0 }, arena, &files, NULL);
	names = (struct list){ 0 };
	tree_names(inquiry->tree, arena, &names, NULL);
	if (!list_has_string(&names, module))
		explain_unindexed(inquiry, module, &files);

	const char *nearest = inquiry->told ? NULL : nearest_name(module, &names);

	if (nearest)
		tell(inquiry, "misspelt", NULL, "did you mean %s?", nearest);
}

void diagnose_not_found(struct modrig_tree *tree, const char *name)
{
	struct arena arena = { 0 };
	struct inquiry inquiry = inquiry_after_failure(tree, &arena, name);

	explain_not_found(&inquiry, name);
	arena_release(&arena);
}
