/* Facts about the kernel that modules are checked against, from wherever they can be had. */
#include "base/pool.h"
#include "base/str.h"
#include "check/check.h"
#include "format/symvers.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/walk.h"

/* Some distributions compress their Module.symvers. */
static int read_text(struct arena *arena, const char *path, char **out, struct modrig_error *err)
{
	struct decoder decoder = { 0 };
	size_t size = 0;
	int status = path ? file_read(path, arena, out, &size, err) : fail_memory(err);

	if (status < 0)
		return status;

	struct bytes contents = { (const uint8_t *)*out, size };

	if (codec_detect(contents) != CODEC_NONE) {
		status = decoder_run(&decoder, path, contents, err);
		size = decoder.output.size;
		*out = arena_copy(arena, text_string(&decoder.output), size);
		decoder_release(&decoder);
	}
	if (status == 0 && !*out)
		return fail_memory(err);
	if (status == 0 && strlen(*out) != size)
		return fail(err, EINVAL, "%s: not plain text: it has NUL bytes", path);
	return status;
}

/* A file in the module directory, where `build` is usually an absolute link. */
static const char *in_tree(const struct check *check, const char *name)
{
	return tree_file(check->target.tree, check->target.arena, name);
}

static const char *in_boot(const struct target *target, const char *name, const char *suffix)
{
	return path_in_root(
		target->arena, target->tree->root,
		arena_join(target->arena, "/boot/", name, "-", target->release, suffix));
}

static const struct modrig_symbol *kernel_export(const struct list *exports, const char *name)
{
	LIST_EACH(const struct listed_export *, export, exports) {
		if (!export->owner && (!name || str_equal(export->symbol.name, name)))
			return &export->symbol;
	}
	return NULL;
}

/* One that was @found rather than given is believed only if the tree's modules bear it out. */
static int use_symvers(struct target *target, const char *path, bool found,
		       struct modrig_error *err)
{
	struct build *build = &target->build;
	struct list exports = { 0 };
	char *text = NULL;
	int status = read_text(target->arena, path, &text, err);

	if (status == 0)
		status = symvers_parse(path, text, target->arena, &exports, err);
	if (status < 0)
		return status;
	if (!kernel_export(&exports, NULL))
		return fail(err, EINVAL,
			    "%s: not a kernel's Module.symvers: it has nothing of vmlinux", path);

	const struct modrig_symbol *layout = kernel_export(&exports, "module_layout");

	if (layout && layout->has_crc) {
		if (found && build->has_layout_crc && build->layout_crc != layout->crc)
			return fail(err, EINVAL, "%s: from another build than the kernel's modules",
				    path);
		build->has_layout_crc = true;
		build->layout_crc = layout->crc;
	}
	target_add_listed(target, &exports);
	return 0;
}

static void find_symvers(struct check *check)
{
	struct target *target = &check->target;
	const char *const paths[] = { in_tree(check, "build/Module.symvers"),
				      in_tree(check, "symvers.xz"), in_tree(check, "symvers.gz"),
				      in_boot(target, "symvers", ".gz") };
	struct modrig_error problem;

	for (size_t i = 0; i < COUNT_OF(paths) && !target->knows_exports; i++) {
		int status = use_symvers(target, paths[i], true, &problem);

		if (status < 0 && !file_is_absent(status))
			report_warning(&target->tree->reporter, "unusable-symvers", NO_ORIGIN,
				       "%s; doing without it", problem.message);
	}
}

static void find_map(struct check *check)
{
	struct target *target = &check->target;
	const char *const paths[] = { in_boot(target, "System.map", ""),
				      in_tree(check, "System.map"),
				      in_tree(check, "build/System.map") };

	for (size_t i = 0; i < COUNT_OF(paths) && !target->knows_exports; i++) {
		struct list exports = { 0 };
		char *text = NULL;

		if (read_text(target->arena, paths[i], &text, NULL) == 0)
			symbol_map_parse(text, target->arena, &exports);
		target_add_listed(target, &exports);
	}
}

static void find_configuration(struct check *check)
{
	struct target *target = &check->target;
	const char *const paths[] = { in_boot(target, "config", ""), in_tree(check, "config"),
				      in_tree(check, "build/.config") };
	char *text = NULL;

	for (size_t i = 0; i < COUNT_OF(paths) && !text; i++) {
		if (read_text(target->arena, paths[i], &text, NULL) < 0 ||
		    !strstr(text, "\nCONFIG_MODULES=y"))
			text = NULL;
	}
	if (!text)
		return;
	check->knows_configuration = true;
	check->cannot_force = !strstr(text, "\nCONFIG_MODULE_FORCE_LOAD=y");
	check->ignores_signatures = !strstr(text, "\nCONFIG_MODULE_SIG=y");
	target->lacks_livepatch = !strstr(text, "\nCONFIG_LIVEPATCH=y");
	target->ignores_namespaces =
		strstr(text, "\nCONFIG_MODULE_ALLOW_MISSING_NAMESPACE_IMPORTS=y") != NULL;
	if (strstr(text, "\nCONFIG_MODULE_SIG_FORCE=y"))
		check->signature_demand = BY_ENFORCEMENT;
}

int check_learn(struct check *check, struct modrig_error *err)
{
	struct target *target = &check->target;
	struct modrig_tree *tree = target->tree;
	const struct walk walk = { .directory = tree->directory,
				   .root = tree_root_of(tree, tree->directory),
				   .reporter = &tree->reporter,
				   .threads = pool_cpus() };
	int status = walk_run(&walk, target->arena, &check->files, err);

	if (status < 0 && !file_is_absent(status))
		return status;
	target_sample(target, &check->files);
	find_configuration(check);
	status = check->options.symvers ? use_symvers(target, check->options.symvers, false, err)
					: 0;
	if (status < 0)
		return status;
	find_symvers(check);
	if (target->is_running && (!target->knows_exports || target->present.count))
		target_add_running(target);
	find_map(check);
	if (target->is_running && !check->signature_demand)
		check->signature_demand = signature_demand(&check->inquiry);
	if (check->options.verify && !check->signature_demand)
		check->signature_demand = "a signature by one of the given certificates is wanted";
	return arena_check(target->arena, err);
}
