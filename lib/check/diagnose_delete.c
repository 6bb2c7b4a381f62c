/* Why a module could not be unloaded. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "check/diagnose.h"
#include "check/judge.h"
#include "sys/kernel.h"
#include "sys/running.h"
#include "tree/lookup.h"

static struct list list_running(struct inquiry *inquiry, const char *path)
{
	struct list names = { 0 };

	running_list(path, inquiry->arena, &names, NULL);
	list_sort_strings(&names);
	return names;
}

/* Zero if there is no such directory. */
static ino_t identity_of(const char *directory)
{
	int fd = directory ? kernel_open(directory, O_RDONLY | O_DIRECTORY) : -1;
	struct stat status;

	if (fd < 0)
		return 0;

	ino_t identity = fstat(fd, &status) == 0 ? status.st_ino : 0;

	close(fd);
	return identity;
}

/* The module is the one of that name, or the one that declares the alias "fs-TYPE". */
static bool provides_filesystem(struct inquiry *inquiry, const char *type)
{
	const char *alias = arena_join(inquiry->arena, "fs-", type);
	struct list modules = { 0 };
	enum modrig_match match;

	if (alias)
		tree_lookup(inquiry->tree, alias,
			    MODRIG_LOOKUP_NO_CONFIG | MODRIG_LOOKUP_NAMES_ONLY, inquiry->arena,
			    &modules, &match, NULL);
	LIST_EACH(const struct modrig_module *, module, &modules) {
		if (str_equal(module->name, inquiry->module))
			return true;
	}
	return str_equal(type, inquiry->module);
}

/* Disks without a parent device show no driver, but drivers name their major number. */
static bool names_major(struct inquiry *inquiry, const char *disk)
{
	struct arena *arena = inquiry->arena;
	char *number = inquiry_read(inquiry, arena_join(arena, "/sys/class/block/", disk, "/dev"));
	const char *majors = number ? inquiry_read(inquiry, "/proc/devices") : NULL;

	if (!majors || !(majors = strstr(majors, "Block devices:")))
		return false;

	const char *line = arena_printf(arena, "\n%3s %s", strsep(&number, ":"), inquiry->module);
	const char *found = line ? strstr(majors, line) : NULL;

	return found && strchr("\n", found[strlen(line)]);
}

/* Whether the module drives the block device at @path, or the disk that it is a part of. */
static bool drives(struct inquiry *inquiry, const char *path)
{
	static const char ways[][4] = { "", "/.." };
	struct arena *arena = inquiry->arena;
	const char *disk = str_after(path, "/dev/");
	ino_t module = disk ? identity_of(arena_join(arena, "/sys/module/", inquiry->module)) : 0;

	for (size_t i = 0; module && i < COUNT_OF(ways); i++) {
		if (module == identity_of(arena_join(arena, "/sys/class/block/", disk, ways[i],
						     "/device/driver/module")))
			return true;
	}
	return disk && names_major(inquiry, disk);
}

static void explain_mounts(struct inquiry *inquiry)
{
	char *text = inquiry_read(inquiry, "/proc/mounts");
	struct list places = { 0 };

	for (char *line; (line = strsep(&text, "\n"));) {
		const char *device = strsep(&line, " ");
		const char *place = strsep(&line, " ");
		const char *type = strsep(&line, " ");

		if (type && (provides_filesystem(inquiry, type) || drives(inquiry, device)))
			list_add(inquiry->arena, &places,
				 arena_join(inquiry->arena, device, " on ", place));
	}
	if (places.count)
		tell(inquiry, "mounted", "unmount that first", "%s serves what is mounted: %s",
		     inquiry->module, inquiry_join_list(inquiry, &places));
}

/* A bound device holds no reference by itself, but whoever has it open does. */
static void explain_devices(struct inquiry *inquiry)
{
	struct arena *arena = inquiry->arena;
	const char *directory = arena_join(arena, "/sys/module/", inquiry->module, "/drivers/");
	struct list drivers = list_running(inquiry, directory);
	struct list devices = { 0 };

	LIST_EACH(const char *, driver, &drivers) {
		const char *path = arena_join(arena, directory, driver, "/");
		struct list entries = list_running(inquiry, path);

		LIST_EACH(const char *, entry, &entries) {
			if (identity_of(arena_join(arena, path, entry, "/driver")))
				list_add(arena, &devices, entry);
		}
	}
	if (devices.count)
		tell(inquiry, "devices", "stop whatever is using them",
		     "%s drives these devices, which may be open: %s", inquiry->module,
		     inquiry_join_list(inquiry, &devices));
}

static void explain_use(struct inquiry *inquiry, const struct modrig_loaded *module)
{
	const struct modrig_strings *holders = &module->holders;

	if (holders->count)
		tell(inquiry, "held", "unload those first, or use modprobe -r --remove-holders",
		     "%s is needed by %s", module->name,
		     inquiry_join(inquiry, holders->items, holders->count));

	/* Each holder accounts for one reference. */
	int others = module->references - (int)holders->count;
	unsigned told = inquiry->told;

	if (others <= 0)
		return;
	explain_mounts(inquiry);
	if (inquiry->told == told)
		explain_devices(inquiry);
	if (inquiry->told == told)
		tell(inquiry, "referenced", "look for an open device, socket or other use of it",
		     "%s has %d reference%s whose owner the kernel does not record", module->name,
		     others, others == 1 ? "" : "s");
}

static void explain(struct inquiry *inquiry, int code)
{
	struct list loaded = { 0 };

	if (code == EPERM && judge_privilege(inquiry))
		return;
	if ((code == EPERM || code == ENOSYS) && judge_module_support(inquiry))
		return;
	if (running_modules(inquiry->module, inquiry->arena, &loaded, NULL) < 0 || !loaded.count)
		return;

	const struct modrig_loaded *module = loaded.items[0];

	if (module->references == REFERENCES_UNKNOWN)
		tell(inquiry, "no-unloading", "only a reboot removes a module",
		     "this kernel was built without CONFIG_MODULE_UNLOAD");
	else if (code == EBUSY && module->state != MODRIG_STATE_LIVE)
		judge_state(inquiry);
	else if (code == EAGAIN || (code == EBUSY && !module->permanent))
		explain_use(inquiry, module);
	else if (code == EBUSY)
		tell(inquiry, "permanent", "only a reboot removes it safely",
		     "%s has no exit function", module->name);
}

void diagnose_delete(struct modrig_tree *tree, const char *name, int code)
{
	struct arena arena = { 0 };
	struct inquiry inquiry = inquiry_after_failure(tree, &arena, name);

	explain(&inquiry, code);
	arena_release(&arena);
}
