#include "sys/running.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "sys/file.h"
#include "sys/kernel.h"

int running_read(const char *path, struct arena *arena, char **out, struct modrig_error *err)
{
	if (!path)
		return fail_memory(err);

	int fd = kernel_open(path, O_RDONLY);
	size_t size;

	if (fd < 0)
		return fail_system(err, -fd, path);

	int status = file_read_fd(fd, path, LIMIT_TEXT_BYTES, arena, out, &size, err);

	close(fd);
	if (status == 0 && size && (*out)[size - 1] == '\n')
		(*out)[size - 1] = '\0';
	return status;
}

int running_attribute(const char *module, const char *attribute, struct arena *arena, char **out,
		      struct modrig_error *err)
{
	if (strchr(module, '/') || module[0] == '.')
		return fail(err, ENOENT, "no module can be called '%s'", module);
	return running_read(arena_join(arena, "/sys/module/", module, "/", attribute), arena, out,
			    err);
}

int running_list(const char *path, struct arena *arena, struct list *names,
		 struct modrig_error *err)
{
	if (!path)
		return fail_memory(err);

	int fd = kernel_open(path, O_RDONLY | O_DIRECTORY);

	return fd < 0 ? fail_system(err, -fd, path) : directory_read(fd, path, arena, names, err);
}

static void parse_holders(char *field, struct arena *arena, struct modrig_loaded *module)
{
	struct list holders = { 0 };
	char *rest = NULL;

	for (char *name = strtok_r(field, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
		if (str_equal(name, "[permanent]"))
			module->permanent = true;
		else if (name[0] != '[' && name[0] != '-')
			list_add(arena, &holders, name);
	}
	module->holders = (struct modrig_strings)LIST_VIEW(holders);
}

static int parse_references(const char *text)
{
	char *end;
	long count = strtol(text, &end, 10);

	return end == text || count < -1 || count > INT32_MAX ? REFERENCES_UNKNOWN : (int)count;
}

/* Early 2.6 kernels end the line before the state, and later ones before the taints. */
static void parse_module(char *line, struct arena *arena, struct list *modules)
{
	enum {
		NAME,
		SIZE,
		REFERENCES,
		HOLDERS,
		STATE,
		ADDRESS,
		TAINTS,
		FIELD_COUNT
	};
	char *fields[FIELD_COUNT] = { 0 };
	char *rest = NULL;

	for (size_t i = 0; i < FIELD_COUNT; i++)
		fields[i] = strtok_r(i ? NULL : line, " ", &rest);

	struct modrig_loaded *module = fields[NAME] ? arena_new(arena, struct modrig_loaded) : NULL;

	if (!list_add(arena, modules, module))
		return;
	*module = (struct modrig_loaded){
		.name = fields[NAME],
		.state = MODRIG_STATE_LIVE,
		.size = fields[SIZE] ? strtoull(fields[SIZE], NULL, 10) : 0,
		.references = parse_references(fields[REFERENCES] ? fields[REFERENCES] : ""),
		.taints = "",
	};
	if (fields[HOLDERS])
		parse_holders(fields[HOLDERS], arena, module);
	if (fields[STATE] && str_equal(fields[STATE], "Loading"))
		module->state = MODRIG_STATE_COMING;
	if (fields[STATE] && str_equal(fields[STATE], "Unloading"))
		module->state = MODRIG_STATE_GOING;
	if (fields[TAINTS] && fields[TAINTS][0] == '(') {
		fields[TAINTS][strcspn(fields[TAINTS], "+-)")] = '\0';
		module->taints = fields[TAINTS] + 1;
	}
}

void running_parse_modules(char *text, struct arena *arena, struct list *modules)
{
	char *rest = NULL;

	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		parse_module(line, arena, modules);
}

int running_modules(const char *only, struct arena *arena, struct list *modules,
		    struct modrig_error *err)
{
	struct list all = { 0 };
	char *text = NULL;
	int status = running_read("/proc/modules", arena, &text, err);

	if (status < 0)
		return status;
	running_parse_modules(text, arena, &all);
	LIST_EACH(const struct modrig_loaded *, module, &all) {
		if (!only || str_equal(module->name, only))
			list_add(arena, modules, module);
	}
	return arena_check(arena, err);
}

bool running_has_directory(const char *path)
{
	int fd = path ? kernel_open(path, O_RDONLY | O_DIRECTORY) : -1;

	return fd >= 0 && close(fd) == 0;
}

static void read_sysfs_holders(struct arena *arena, struct modrig_loaded *module)
{
	struct list holders = { 0 };

	if (running_list(arena_join(arena, "/sys/module/", module->name, "/holders"), arena,
			 &holders, NULL) == 0)
		module->holders = (struct modrig_strings)LIST_VIEW(holders);
}

static int find_module(const char *name, bool with_users, struct arena *arena,
		       struct modrig_loaded *out, struct modrig_error *err)
{
	struct list listed = { 0 };
	char *text = NULL;
	int status = running_attribute(name, "initstate", arena, &text, NULL);

	*out = (struct modrig_loaded){ .name = name,
				       .references = REFERENCES_UNKNOWN,
				       .taints = "" };
	if (status == 0 && text) {
		out->state = str_equal(text, "live")     ? MODRIG_STATE_LIVE
			     : str_equal(text, "coming") ? MODRIG_STATE_COMING
							 : MODRIG_STATE_GOING;
		if (with_users && running_attribute(name, "refcnt", arena, &text, NULL) == 0)
			out->references = parse_references(text);
		if (with_users && out->references != 0)
			read_sysfs_holders(arena, out);
		return arena_check(arena, err);
	}
	/* A directory without the attribute is a built-in's, or is from before Linux 2.6.20. */
	if (status == -ENOENT && !running_has_directory(arena_join(arena, "/sys/module/", name)) &&
	    running_has_directory("/sys/module"))
		return arena_check(arena, err);
	status = running_modules(name, arena, &listed, err);
	if (status == 0 && listed.count)
		*out = *(const struct modrig_loaded *)listed.items[0];
	return status;
}

int running_module(const char *name, struct arena *arena, struct modrig_loaded *out,
		   struct modrig_error *err)
{
	return find_module(name, true, arena, out, err);
}

int running_state(const char *name, enum modrig_state *out)
{
	struct arena arena = { 0 };
	struct modrig_loaded module;
	int status = find_module(name, false, &arena, &module, NULL);

	*out = module.state;
	arena_release(&arena);
	return status;
}

enum modrig_state modrig_state_of(const char *name)
{
	enum modrig_state state;

	running_state(name, &state);
	return state;
}

int modrig_loaded_find(const char *name, const struct modrig_loaded_list **out,
		       struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list modules = { 0 };
	int status = running_modules(name, &arena, &modules, err);

	/* kmod lists holders in the order of /sys, and people compare the output. */
	LIST_EACH(struct modrig_loaded *, module, &modules) {
		if (module->holders.count > 1)
			read_sysfs_holders(&arena, module);
	}

	struct modrig_loaded_list list = LIST_VIEW(modules);

	return arena_publish(&arena, status, list, out, err);
}
