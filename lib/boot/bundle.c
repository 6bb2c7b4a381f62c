#include "boot/bundle.h"

#include <unistd.h>

#include "base/options.h"
#include "base/str.h"
#include "format/name.h"
#include "sys/path.h"
#include "tree/lookup.h"

void bundle_add_file(struct bundle *bundle, const char *kind, const char *source, const char *path)
{
	struct modrig_bundle_file *file =
		source && path ? arena_new(&bundle->arena, struct modrig_bundle_file) : NULL;

	if (file && list_add(&bundle->arena, &bundle->files, file))
		*file = (struct modrig_bundle_file){ .kind = kind, .source = source, .path = path };
}

void bundle_warn_of_rival(const struct bundle *bundle, const char *rival, const char *path)
{
	report_warning(&bundle->tree->reporter, "rival-file", NO_ORIGIN,
		       "%s was already there and may be taken in place of the bundle's %s; "
		       "remove it if it is out of date",
		       rival, path);
}

bool bundle_path_climbs(const char *path)
{
	return str_equal(path, "..") || str_after(path, "../") || strstr(path, "/../") ||
	       str_ends_with(path, "/..");
}

const char *bundle_module_path(struct bundle *bundle, const struct modrig_module *module,
			       const char *suffix)
{
	struct arena *arena = &bundle->arena;
	const struct modrig_module *listed = table_get(&bundle->listed_by_name, module->name);
	const char *path = listed ? listed->path : module->path;
	const char *relative = path_inside(path, bundle->tree->directory);
	const char *own_name = name_of_module(arena, path);

	/* A link in an external directory may have led to a file of another name. */
	if (!own_name || !str_equal(own_name, module->name))
		return arena_join(arena, "extra/", module->name, suffix);

	bool is_outside = !relative || bundle_path_climbs(relative);

	if (is_outside)
		relative = path_base(path);

	const char *own_suffix = name_suffix(relative);
	size_t length = own_suffix ? (size_t)(own_suffix - relative) : strlen(relative);

	return arena_join(arena, is_outside ? "extra/" : "", arena_copy(arena, relative, length),
			  suffix);
}

static void add_module_file(struct bundle *bundle, const struct modrig_module *module)
{
	const char *suffix = bundle->options.decompress ? NULL : name_suffix(module->path);
	const char *relative = bundle_module_path(bundle, module, suffix ? suffix : ".ko");

	bundle_add_file(bundle, "module", module->path,
			arena_join(&bundle->arena, bundle->directory, "/", relative));
}

/* Without them, a request for something that is built in would fail. */
static void add_builtin_lists(struct bundle *bundle)
{
	static const char *const names[] = { "modules.builtin", "modules.builtin.modinfo", NULL };

	for (const char *const *name = names; *name; name++) {
		const char *source = tree_file(bundle->tree, &bundle->arena, *name);

		if (source && access(source, F_OK) == 0)
			bundle_add_file(bundle, "builtin-list", source,
					arena_join(&bundle->arena, bundle->directory, "/", *name));
	}
}

static int compare_files(const void *left, const void *right)
{
	const struct modrig_bundle_file *a = *(const struct modrig_bundle_file *const *)left;
	const struct modrig_bundle_file *b = *(const struct modrig_bundle_file *const *)right;
	int order = strcmp(a->path, b->path);

	return order ? order : strcmp(a->source, b->source);
}

static int choose_files(struct bundle *bundle, const char *const *names)
{
	int status = bundle_choose_modules(bundle, names);

	if (status == 0)
		status = tree_list(bundle->tree, NULL, NULL, &bundle->arena, &bundle->listed,
				   bundle->err);
	LIST_EACH(const struct modrig_module *, module, &bundle->listed) {
		if (table_get(&bundle->members, module->name))
			table_put(&bundle->arena, &bundle->listed_by_name, module->name, module);
	}
	LIST_EACH(const struct modrig_module *, module, &bundle->modules) {
		if (module->path)
			add_module_file(bundle, module);
		if (status == 0)
			status = bundle_choose_firmware(bundle, module);
	}
	add_builtin_lists(bundle);
	if (status == 0 && bundle->options.output)
		status = bundle_survey_output(bundle);
	if (status == 0)
		status = bundle_choose_rules(bundle);
	list_sort(&bundle->files, compare_files);
	return status < 0 ? status : arena_check(&bundle->arena, bundle->err);
}

int modrig_bundle(struct modrig_tree *tree, const char *const *names,
		  const struct modrig_bundle_options *options,
		  const struct modrig_bundle_files **out, struct modrig_error *err)
{
	struct bundle bundle = { .tree = tree, .err = err };
	int status = options_copy(&bundle.options, sizeof(bundle.options), options, err);
	const char *output = bundle.options.output;

	bundle.directory = arena_join(&bundle.arena, MODULE_DIRECTORY "/", tree->release);
	if (status == 0)
		status = arena_check(&bundle.arena, err);
	/* An unset shell variable must not come to mean "/". */
	if (status == 0 && output && !*output)
		status = fail(err, EINVAL, "the name of the output directory is empty");
	if (status == 0 && output)
		status = path_absolute(&bundle.arena, output, &bundle.output_root, err);
	if (status == 0)
		status = choose_files(&bundle, names);
	if (status == 0 && output)
		status = bundle_write(&bundle);

	struct modrig_bundle_files files = LIST_VIEW(bundle.files);

	return arena_publish(&bundle.arena, status, files, out, err);
}
