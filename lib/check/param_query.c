/* A module's parameters as declared, as configured and as they are now; and changing them. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nearest.h"
#include "base/str.h"
#include "check/inquiry.h"
#include "check/param_module.h"
#include "format/name.h"
#include "sys/kernel.h"
#include "sys/running.h"
#include "tree/config.h"
#include "tree/lookup.h"

/* sysfs cuts a write off at the size of a page, and this is the smallest. */
#define SYSFS_VALUE_BYTES 4095

struct query {
	struct modrig_tree *tree;
	struct arena arena;
	struct modrig_image image;
	struct modrig_module module;
	struct param_judge judge;
	bool running;
};

static const char *sysfs_path(struct query *query, const char *parameter)
{
	return arena_join(&query->arena, "/sys/module/", query->module.name, "/parameters/",
			  parameter);
}

/* Modules from outside the tree, and parts of the kernel such as printk, are only in sysfs. */
static int find_in_kernel(struct query *query, const char *name, struct modrig_error *err)
{
	struct arena *arena = &query->arena;
	struct list present = { 0 };
	struct list known = { 0 };

	query->module.name = name_of_module(arena, name);
	if (!query->module.name)
		return fail_memory(err);
	if (is_running_kernel(query->tree) && !strchr(name, '/'))
		running_list("/sys/module", arena, &present, NULL);
	if (list_has_string(&present, query->module.name)) {
		query->module.builtin = modrig_state_of(query->module.name) == MODRIG_STATE_ABSENT;
		return 0;
	}
	tree_names(query->tree, arena, &known, NULL);

	const char *meant = strchr(name, '/') ? NULL : nearest_name(query->module.name, &known);

	if (meant)
		return fail(err, ENOENT, "module %s not found; did you mean '%s'?", name, meant);
	return fail(err, ENOENT, "module %s not found in directory %s", name,
		    query->tree->directory);
}

static int find_module(struct query *query, const char *name, struct modrig_error *err)
{
	struct inquiry inquiry = { .arena = &query->arena };
	struct list found = { 0 };
	struct list names = { 0 };
	enum modrig_match match;
	int status = tree_lookup(query->tree, name, MODRIG_LOOKUP_ALLOW_PATH, &query->arena, &found,
				 &match, err);

	if (status < 0)
		return status;
	LIST_EACH(const struct modrig_module *, module, &found) {
		if (module->path || module->builtin) {
			query->module = *module;
			list_add(&query->arena, &names, module->name);
		}
	}
	if (names.count > 1)
		return fail(err, EINVAL, "%s is an alias of several modules; name one of: %s", name,
			    inquiry_join_list(&inquiry, &names));
	return names.count ? 0 : find_in_kernel(query, name, err);
}

static int query_open(struct query *query, const char *name, struct modrig_error *err)
{
	struct param_judge *judge = &query->judge;
	struct list visible = { 0 };
	int status = find_module(query, name, err);

	*judge = (struct param_judge){ .reporter = &query->tree->reporter,
				       .arena = &query->arena,
				       .level = MODRIG_LEVEL_WARNING };
	if (status == 0)
		status = param_module_read(judge, query->tree, &query->module, &query->image, err);
	if (status < 0)
		return status;
	query->running = is_running_kernel(query->tree) &&
			 (query->module.builtin ||
			  modrig_state_of(query->module.name) != MODRIG_STATE_ABSENT);
	if (query->running)
		running_list(sysfs_path(query, ""), &query->arena, &visible, NULL);
	LIST_EACH(const char *, parameter, &visible)
		declarations_add(&judge->declared, &query->arena, parameter);
	return arena_check(&query->arena, err);
}

static enum modrig_access access_of(struct query *query, const struct declaration *entry)
{
	const char *path = query->running ? sysfs_path(query, entry->name) : NULL;
	int fd = path ? kernel_open(path, O_PATH) : -1;
	struct stat about = { .st_mode = path ? 0 : entry->mode };

	if (fd >= 0) {
		fstat(fd, &about);
		close(fd);
	}
	if (!path && !entry->has_symbol)
		return MODRIG_ACCESS_UNKNOWN;
	return about.st_mode & S_IWUSR ? MODRIG_ACCESS_RUN_TIME : MODRIG_ACCESS_LOAD_TIME;
}

/* The settings that will arrive; the others draw warnings. */
static int read_settings(struct query *query, struct list *settings, struct modrig_error *err)
{
	const struct modrig_module *module = &query->module;
	struct list all = { 0 };
	int status =
		config_settings(query->tree, module->name, module->alias, &query->arena, &all, err);

	LIST_EACH(const struct modrig_setting *, setting, &all) {
		if (module->builtin && setting->origin.line) {
			param_module_warn_builtin(&query->judge, setting);
			continue;
		}
		/* Without a file we do not know every name. */
		if (module->path ||
		    declarations_find(&query->judge.declared, &query->arena, setting->name))
			parameters_judge(&query->judge, setting);
		list_add(&query->arena, settings, setting);
	}
	return status;
}

static const struct modrig_tunable *describe(struct query *query, const struct declaration *entry,
					     const struct list *settings)
{
	struct arena *arena = &query->arena;
	struct modrig_tunable *param = arena_new(arena, struct modrig_tunable);
	struct list own = { 0 };
	char *live = NULL;

	LIST_EACH(const struct modrig_setting *, setting, settings) {
		if (name_equal(setting->name, entry->name))
			list_add(arena, &own, setting);
	}
	if (query->running)
		running_read(sysfs_path(query, entry->name), arena, &live, NULL);
	if (param)
		*param = (struct modrig_tunable){
			.name = arena_strdup(arena, entry->name),
			.type = arena_strdup(arena, entry->type_name),
			.description = arena_strdup(arena, entry->description),
			.settings = LIST_VIEW(own),
			.live = live,
			.access = access_of(query, entry),
		};
	return param;
}

static int compare_params(const void *a, const void *b)
{
	return strcmp((*(const struct modrig_tunable *const *)a)->name,
		      (*(const struct modrig_tunable *const *)b)->name);
}

int modrig_tunables_get(struct modrig_tree *tree, const char *name,
			const struct modrig_tunables **out, struct modrig_error *err)
{
	struct query query = { .tree = tree };
	struct declarations *declared = &query.judge.declared;
	struct list settings = { 0 };
	struct list found = { 0 };
	int status = query_open(&query, name, err);

	if (status == 0)
		status = read_settings(&query, &settings, err);
	/* Those that any module takes are listed where they are used. */
	LIST_EACH(const struct modrig_setting *, setting, &settings) {
		const struct declaration *entry =
			declarations_find(declared, &query.arena, setting->name);

		if (entry)
			declarations_add(declared, &query.arena, entry->name);
	}
	LIST_EACH(const struct declaration *, entry, &declared->all)
		list_add(&query.arena, &found, describe(&query, entry, &settings));
	if (!query.arena.failed)
		list_sort(&found, compare_params);
	image_release(&query.image);

	struct modrig_tunables params = LIST_VIEW(found);

	params.module = query.module.name;
	params.builtin = query.module.builtin;
	params.running = query.running;
	return arena_publish(&query.arena, status, params, out, err);
}

static int check_assignment(struct query *query, const char *assignment, struct list *settings,
			    struct modrig_error *err)
{
	struct arena *arena = &query->arena;
	const char *module = query->module.name;
	size_t length = strcspn(assignment, "=");
	struct modrig_setting *setting = arena_new(arena, struct modrig_setting);
	const char *name = arena_copy(arena, assignment, length);

	if (!name || !list_add(arena, settings, setting))
		return fail_memory(err);
	setting->name = name;
	setting->value = assignment[length] ? assignment + length + 1 : NULL;

	int status = parameters_require(&query->judge, setting, err);
	const struct declaration *entry = declarations_find(&query->judge.declared, arena, name);

	if (status < 0 || !entry)
		return status < 0 ? status : fail_memory(err);
	setting->name = entry->name;
	if (access_of(query, entry) != MODRIG_ACCESS_RUN_TIME)
		return fail(err, EROFS, "parameter '%s' of %s cannot be changed at run time; %s",
			    name, module,
			    query->module.builtin ? "put it on the kernel command line"
						  : "unload the module and give it to modprobe");
	if (!setting->value && entry->type.kind != PARAM_FLAG)
		return fail(err, EINVAL, "parameter '%s' of %s needs a value", name, module);
	if (setting->value && strlen(setting->value) > SYSFS_VALUE_BYTES)
		return fail(err, E2BIG, "parameter '%s' of %s: sysfs takes no more than %d bytes",
			    name, module, SYSFS_VALUE_BYTES);
	return 0;
}

static int write_setting(struct query *query, const struct modrig_setting *setting,
			 struct modrig_error *err)
{
	const char *path = sysfs_path(query, setting->name);
	const char *value = setting->value ? setting->value : "Y";
	int fd = path ? kernel_open(path, O_WRONLY | O_TRUNC) : -ENOMEM;

	if (fd < 0)
		return fail(err, -fd, "cannot change parameter '%s' of %s: %s", setting->name,
			    query->module.name, strerror(-fd));

	/* Each write is a whole value, and an empty one never reaches the module: a NUL does. */
	int code = write(fd, value, *value ? strlen(value) : 1) < 0 ? errno : 0;

	close(fd);
	if (code)
		return fail(err, code, "the kernel refused '%.200s' for parameter '%s' of %s: %s",
			    value, setting->name, query->module.name,
			    code == ENOSPC ? "it is too long" : strerror(code));
	return 0;
}

int modrig_tunables_set(struct modrig_tree *tree, const char *name, const char *const *assignments,
			struct modrig_error *err)
{
	struct query query = { .tree = tree };
	struct list settings = { 0 };
	int status =
		is_running_kernel(tree)
			? query_open(&query, name, err)
			: fail(err, EINVAL, "only the running kernel's parameters can be changed");

	if (status == 0 && !query.running)
		status = fail(err, ENODEV, "%s is not loaded; give its parameters to modprobe",
			      query.module.name);
	for (; status == 0 && *assignments; assignments++)
		status = check_assignment(&query, *assignments, &settings, err);
	LIST_EACH(const struct modrig_setting *, setting, &settings) {
		if (status == 0)
			status = write_setting(&query, setting, err);
	}
	image_release(&query.image);
	arena_release(&query.arena);
	return status;
}
