#include "boot/devices.h"

#include "base/str.h"
#include "sys/file.h"
#include "sys/running.h"
#include "tree/lookup.h"

/* Devices come and go, and some refuse to be read; neither is a reason to miss the others. */
static int unless_exhausted(int status, const char *path, struct modrig_error *err)
{
	if (status == -ENOMEM || status == -EMFILE || status == -ENFILE)
		return fail_system(err, -status, path ? path : "/sys");
	return 0;
}

static void parse_uevent(char *text, struct arena *arena, struct modrig_device *device)
{
	char *rest = NULL;

	for (const char *line; (line = strtok_r(text, "\n", &rest)); text = NULL) {
		if (str_after(line, "MODALIAS="))
			device->modalias = arena_strdup(arena, str_after(line, "MODALIAS="));
		else if (str_after(line, "DRIVER="))
			device->driver = arena_strdup(arena, str_after(line, "DRIVER="));
	}
}

/*
 * On some buses, such as that of CPUs, only the uevent has the modalias. A class device's uevent
 * is left alone, since reading that of a battery asks the hardware.
 */
static int add_device(struct arena *arena, const char *path, bool on_bus, struct list *devices,
		      struct modrig_error *err)
{
	struct modrig_device found = { .path = path, .on_bus = on_bus };
	struct arena scratch = { 0 };
	char *text;
	int status = running_read(arena_join(&scratch, path, on_bus ? "/uevent" : "/modalias"),
				  &scratch, &text, NULL);

	if (status == 0 && on_bus)
		parse_uevent(text, arena, &found);
	else if (status == 0)
		found.modalias = arena_strdup(arena, text);
	arena_release(&scratch);
	if (found.modalias && *found.modalias) {
		struct modrig_device *device = arena_new(arena, struct modrig_device);

		if (list_add(arena, devices, device))
			*device = found;
	}
	return unless_exhausted(status, path, err);
}

static int scan_subsystem(struct device_scan *scan, const char *directory, bool on_bus,
			  struct list *devices, struct modrig_error *err)
{
	struct list names = { 0 };
	int status = running_list(directory, scan->arena, &names, NULL);

	status = unless_exhausted(status, directory, err);
	list_sort_strings(&names);
	LIST_EACH(const char *, name, &names) {
		const char *path = arena_join(scan->arena, directory, "/", name);

		if (status == 0 && path && table_add(scan->arena, &scan->paths, path))
			status = add_device(scan->arena, path, on_bus, devices, err);
	}
	return status;
}

static int scan_subsystems(struct device_scan *scan, bool on_bus, struct list *devices,
			   struct modrig_error *err)
{
	const char *top = on_bus ? "/sys/bus" : "/sys/class";
	struct list names = { 0 };
	int status = running_list(top, scan->arena, &names, err);

	if (file_is_absent(status))
		return on_bus ? fail(err, ENOENT, "there is no /sys/bus; mount sysfs on /sys") : 0;
	list_sort_strings(&names);
	LIST_EACH(const char *, name, &names) {
		const char *path =
			arena_join(scan->arena, top, "/", name, on_bus ? "/devices" : "");

		if (status == 0)
			status = scan_subsystem(scan, path, on_bus, devices, err);
	}
	return status;
}

/* Adds a struct modrig_device, without its modules, for each one that is new to @scan. */
static int scan_devices(struct device_scan *scan, struct list *devices, struct modrig_error *err)
{
	int status = scan_subsystems(scan, true, devices, err);

	if (status == 0)
		status = scan_subsystems(scan, false, devices, err);
	return status < 0 ? status : arena_check(scan->arena, err);
}

int devices_new_modaliases(struct device_scan *scan, struct list *modaliases,
			   struct modrig_error *err)
{
	struct list devices = { 0 };
	int status = scan_devices(scan, &devices, err);

	LIST_EACH(const struct modrig_device *, device, &devices) {
		if (table_add(scan->arena, &scan->modaliases, device->modalias))
			list_add(scan->arena, modaliases, device->modalias);
	}
	return status < 0 ? status : arena_check(scan->arena, err);
}

static int match_device(struct modrig_tree *tree, struct modrig_device *device, struct arena *arena,
			struct modrig_error *err)
{
	struct list modules = { 0 };
	struct list names = { 0 };
	enum modrig_match match;
	int status = tree_lookup(tree, device->modalias, MODRIG_LOOKUP_NAMES_ONLY, arena, &modules,
				 &match, err);

	LIST_EACH(const struct modrig_module *, module, &modules)
		list_add(arena, &names, module->name);
	device->modules = (struct modrig_strings)LIST_VIEW(names);
	return status;
}

int modrig_devices_find(struct modrig_tree *tree, const struct modrig_devices **out,
			struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct device_scan scan = { .arena = &arena };
	struct list found = { 0 };
	int status = scan_devices(&scan, &found, err);

	LIST_EACH(struct modrig_device *, device, &found) {
		if (status == 0)
			status = match_device(tree, device, &arena, err);
	}

	struct modrig_devices devices = LIST_VIEW(found);

	return arena_publish(&arena, status, devices, out, err);
}
