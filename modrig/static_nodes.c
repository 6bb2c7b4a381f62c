/* modrig static-nodes: the device nodes to create at boot, so that opening one loads a module. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "modrig/command.h"

static const char help[] =
	"Usage: modrig static-nodes [OPTION...]\n"
	"List the device nodes that load a module when they are opened.\n\n"
	"  -f, --format=FORMAT        human (the default), tmpfiles or devname\n"
	"  -o, --output=FILE          write to FILE, creating its directory\n" COMMAND_JSON_HELP
		COMMAND_HELP;

static const struct option options[] = {
	{ "format", required_argument, NULL, 'f' },
	{ "output", required_argument, NULL, 'o' },
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

typedef void (*format_fn)(const struct modrig_node *node);

static void print_human(const struct modrig_node *node)
{
	printf("Module: %s\n\tDevice node: /dev/%s\n\t\tType: %s device\n"
	       "\t\tMajor: %u\n\t\tMinor: %u\n",
	       node->module, node->name, node->type == 'c' ? "character" : "block", node->major,
	       node->minor);
}

static void print_tmpfiles(const struct modrig_node *node)
{
	const char *slash = strrchr(node->name, '/');

	if (slash)
		printf("d /dev/%.*s 0755 - - -\n", (int)(slash - node->name), node->name);
	printf("%c! /dev/%s 0600 - - - %u:%u\n", node->type, node->name, node->major, node->minor);
}

static void print_devname(const struct modrig_node *node)
{
	printf("%s %s %c%u:%u\n", node->module, node->name, node->type, node->major, node->minor);
}

static format_fn find_format(const char *name)
{
	if (strcmp(name, "human") == 0)
		return print_human;
	if (strcmp(name, "tmpfiles") == 0)
		return print_tmpfiles;
	return strcmp(name, "devname") == 0 ? print_devname : NULL;
}

static void print_json(const struct modrig_nodes *nodes)
{
	struct json json = { 0 };

	json_array(&json, NULL);
	for (size_t i = 0; i < nodes->count; i++) {
		const struct modrig_node *node = nodes->items[i];

		json_object(&json, NULL);
		json_string(&json, "module", node->module);
		json_string(&json, "name", node->name);
		json_string(&json, "type", node->type == 'c' ? "character" : "block");
		json_size(&json, "major", node->major);
		json_size(&json, "minor", node->minor);
		json_object_end(&json);
	}
	json_array_end(&json);
}

/* Writes in place, because boot scripts pass /proc/self/fd/1. */
static bool redirect_output(char *path)
{
	for (char *slash = path; *path && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';

		bool made = mkdir(path, 0755) == 0 || errno == EEXIST;

		if (!made)
			cli_message(CLI_ERROR, "cannot create %s: %s", path, strerror(errno));
		*slash = '/';
		if (!made)
			return false;
	}

	/* A failed freopen() would leave standard output closed. */
	FILE *file = fopen(path, "we");
	bool opened = file && dup2(fileno(file), STDOUT_FILENO) >= 0;

	if (!opened)
		cli_message(CLI_ERROR, "cannot create %s: %s", path, strerror(errno));
	if (file)
		fclose(file);
	return opened;
}

static int print_nodes(struct modrig_tree *tree, format_fn format, char *output)
{
	const struct modrig_nodes *nodes;
	struct modrig_error err;

	if (modrig_static_nodes(tree, &nodes, &err) < 0)
		return cli_fail(&err);

	bool ready = !output || redirect_output(output);

	if (ready && !format)
		print_json(nodes);
	for (size_t i = 0; ready && format && i < nodes->count; i++)
		format(nodes->items[i]);
	modrig_free(nodes);
	return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}

int static_nodes_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = "f:o:" COMMAND_SHORT_OPTIONS,
				   .long_options = options };
	format_fn format = print_human;
	char *output = NULL;

	for (int option; (option = command_option(&command, argc, argv));) {
		if (option == 'o')
			output = optarg;
		else if (!(format = find_format(optarg)))
			return command_misuse(argv[0], "the format is human, tmpfiles or devname");
	}
	if (command.finished)
		return command.status;

	struct modrig_tree *tree = cli_open_tree(command.tree);
	int status = tree ? print_nodes(tree, command.json ? NULL : format, output) : EXIT_FAILURE;

	modrig_tree_close(tree);
	return status;
}
