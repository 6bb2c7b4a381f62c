/* modrig bundle: copy modules with all that they need, for an initramfs. */
#include "modrig/command.h"

static const char help[] =
	"Usage: modrig bundle [OPTION...] -o OUT NAME|ALIAS...\n"
	"Copy modules into OUT with their dependencies, firmware and configuration, and\n"
	"index them.\n\n"
	"  -o, --output=OUT           the root of the bundle\n"
	"  -l, --list                 print the files instead of copying them\n"
	"      --host                 add the drivers of this machine's devices\n"
	"      --decompress           store plain modules\n" COMMAND_JSON_HELP COMMAND_HELP;

enum {
	OPTION_HOST = COMMAND_OPTION_OWN,
	OPTION_DECOMPRESS
};

static const struct option long_options[] = {
	COMMAND_LONG_OPTIONS,
	COMMAND_JSON_OPTION,
	{ "output", required_argument, NULL, 'o' },
	{ "list", no_argument, NULL, 'l' },
	{ "host", no_argument, NULL, OPTION_HOST },
	{ "decompress", no_argument, NULL, OPTION_DECOMPRESS },
	{ NULL, 0, NULL, 0 },
};

static void print_json(const struct modrig_bundle_files *files)
{
	struct json json = { 0 };

	json_object(&json, NULL);
	json_array(&json, "files");
	for (size_t i = 0; i < files->count; i++) {
		json_object(&json, NULL);
		json_string(&json, "kind", files->items[i]->kind);
		json_string(&json, "source", files->items[i]->source);
		json_string(&json, "path", files->items[i]->path);
		json_object_end(&json);
	}
	json_array_end(&json);
	json_object_end(&json);
}

static int make_bundle(const struct command *command, const struct modrig_bundle_options *options,
		       char **names)
{
	struct modrig_tree *tree = cli_open_tree(command->tree);
	const struct modrig_bundle_files *files;
	struct modrig_error err;

	if (!tree)
		return EXIT_FAILURE;

	int status = modrig_bundle(tree, cli_list(names), options, &files, &err);

	modrig_tree_close(tree);
	if (status < 0)
		return cli_fail(&err);
	if (command->json)
		print_json(files);
	for (size_t i = 0; !command->json && !options->output && i < files->count; i++) {
		cli_print_inline(files->items[i]->source);
		putchar('\n');
	}
	modrig_free(files);
	return EXIT_SUCCESS;
}

int bundle_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = COMMAND_SHORT_OPTIONS "lo:",
				   .long_options = long_options };
	struct modrig_bundle_options options = { .size = sizeof(options) };
	bool list = false;

	for (int option; (option = command_option(&command, argc, argv));) {
		if (option == 'o')
			options.output = optarg;
		list |= option == 'l';
		options.host |= option == OPTION_HOST;
		options.decompress |= option == OPTION_DECOMPRESS;
	}
	if (command.finished)
		return command.status;
	if (!list && !options.output)
		return command_misuse("bundle", "give -o OUT, or --list");
	if (optind == argc && !options.host)
		return command_misuse("bundle", "name a module, or give --host");
	if (list)
		options.output = NULL;
	return make_bundle(&command, &options, argv + optind);
}
