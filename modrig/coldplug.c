/* modrig coldplug: load the drivers of the devices that are present. */
#include "modrig/loading.h"

static const char help[] =
	"Usage: modrig coldplug [OPTION...]\n"
	"Load the drivers of the devices in /sys, until they bring no more devices.\n\n"
	"      --driverless           then list the devices that have no driver\n" LOADING_HELP;

static void print_device(const struct modrig_device *device)
{
	cli_print_inline(device->path);
	putchar('\t');
	cli_print_inline(device->modalias);
	for (size_t i = 0; i < device->modules.count; i++) {
		putchar(i ? ' ' : '\t');
		cli_print_inline(device->modules.items[i]);
	}
	putchar('\n');
}

static void json_device(struct json *json, const struct modrig_device *device)
{
	json_object(json, NULL);
	json_string(json, "path", device->path);
	json_string(json, "modalias", device->modalias);
	json_strings(json, "modules", device->modules);
	json_object_end(json);
}

static int list_driverless(struct modrig_tree *tree, struct json *json)
{
	const struct modrig_devices *devices;
	struct modrig_error err;

	if (modrig_devices_find(tree, &devices, &err) < 0)
		return cli_fail(&err);
	if (json)
		json_array(json, "driverless");
	for (size_t i = 0; i < devices->count; i++) {
		const struct modrig_device *device = devices->items[i];

		if (!device->on_bus || device->driver)
			continue;
		if (json)
			json_device(json, device);
		else
			print_device(device);
	}
	if (json)
		json_array_end(json);
	modrig_free(devices);
	return EXIT_SUCCESS;
}

int coldplug_main(int argc, char **argv)
{
	static const struct option options[] = {
		LOADING_LONG_OPTIONS,
		{ "driverless", no_argument, NULL, COMMAND_OPTION_OWN },
		{ NULL, 0, NULL, 0 },
	};
	struct loading loading = { .command = { .help = help,
						.short_options = LOADING_SHORT_OPTIONS,
						.long_options = options } };
	bool driverless = false;

	while (loading_option(&loading, argc, argv))
		driverless = true;
	if (loading.command.finished)
		return loading.command.status;

	struct json *json = loading.command.json ? &loading.json : NULL;
	struct modrig_tree *tree = cli_open_tree(loading.command.tree);

	if (!tree)
		return EXIT_FAILURE;
	if (json)
		json_object(json, NULL);

	int status = loading_run(&loading, tree, modrig_coldplug);

	if (driverless && list_driverless(tree, json) != EXIT_SUCCESS)
		status = EXIT_FAILURE;
	if (json)
		json_object_end(json);
	modrig_tree_close(tree);
	return status;
}
