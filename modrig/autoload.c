/* modrig autoload: load the modules that are listed for every boot. */
#include "modrig/loading.h"

static const char help[] =
	"Usage: modrig autoload [OPTION...]\n"
	"Load what modules_load= on the kernel command line, modules-load.d and\n"
	"/etc/modules list.\n\n" LOADING_HELP;

int autoload_main(int argc, char **argv)
{
	static const struct option options[] = { LOADING_LONG_OPTIONS, { NULL, 0, NULL, 0 } };
	struct loading loading = { .command = { .help = help,
						.short_options = LOADING_SHORT_OPTIONS,
						.long_options = options } };

	loading_option(&loading, argc, argv);
	if (loading.command.finished)
		return loading.command.status;

	struct modrig_tree *tree = cli_open_tree(loading.command.tree);

	if (!tree)
		return EXIT_FAILURE;
	if (loading.command.json)
		json_object(&loading.json, NULL);

	int status = loading_run(&loading, tree, modrig_autoload);

	if (loading.command.json)
		json_object_end(&loading.json);
	modrig_tree_close(tree);
	return status;
}
