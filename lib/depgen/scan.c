#include "base/limits.h"
#include "depgen/depgen.h"
#include "tree/selection.h"

static bool fits_in_index(void *data, const char *path, const char *name)
{
	struct depgen *run = data;

	if (text_is_plain(path, "\t:") && text_is_plain(name, " \\"))
		return true;
	depgen_report(&run->tree->reporter, ERROR, "bad-path", name,
		      "ignoring %s: an index cannot hold a control character or colon in a "
		      "path, nor a space or backslash in a name",
		      path);
	run->fault_count++;
	return false;
}

static int select_operands(struct selection *selection, const char *const *files,
			   struct modrig_error *err)
{
	for (; *files; files++) {
		if (**files != '/')
			return fail(err, EINVAL, "%s: not absolute path.", *files);
		selection_add_file(selection, *files);
	}
	return 0;
}

static int select_directories(struct depgen *run, struct selection *selection,
			      struct modrig_error *err)
{
	int status =
		depmod_rules_read(run->tree, run->options.config, &run->arena, &run->rules, err);

	if (status == 0)
		status = selection_add_tree(selection, err);
	return status < 0 ? status : selection_add_externals(selection, err);
}

static int put_in_order(struct depgen *run, struct selection *selection, struct modrig_error *err)
{
	struct arena scratch = { 0 };
	char *lines = NULL;
	int status = depgen_read_input(run->tree, "modules.order", &run->tree->reporter, &scratch,
				       &lines, NULL, err);

	selection_order(selection, lines);
	arena_release(&scratch);
	return status;
}

static void adopt(struct depgen *run, const struct list *chosen)
{
	struct depgen_module *modules = arena_array(&run->arena, chosen->count, sizeof(*modules));

	for (uint32_t i = 0; modules && i < chosen->count; i++) {
		const struct selected *file = chosen->items[i];

		modules[i] = (struct depgen_module){
			.name = file->name, .path = file->path, .file = file->file, .index = i
		};
		list_add(&run->arena, &run->modules, &modules[i]);
	}
}

int depgen_scan(struct depgen *run, walk_stat_fn inspect, void *data, struct modrig_error *err)
{
	struct selection selection = {
		.tree = run->tree,
		.rules = &run->rules,
		.arena = &run->arena,
		.walk = { .reporter = &run->tree->reporter,
			  .threads = run->threads,
			  .inspect = inspect,
			  .data = data },
		.admits = fits_in_index,
		.data = run,
	};
	int status = run->options.files ? select_operands(&selection, run->options.files, err)
					: select_directories(run, &selection, err);

	if (status == 0 && selection.modules.count > LIMIT_MODULES)
		return fail(err, EFBIG, "more than the limit of %u modules", LIMIT_MODULES);
	if (status == 0 && !inspect)
		status = put_in_order(run, &selection, err);
	if (status < 0)
		return status;
	adopt(run, &selection.modules);
	return arena_check(&run->arena, err);
}
