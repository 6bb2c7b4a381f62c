/* The modrig command, which also answers to the name kmod: picks a subcommand or a tool. */
#include <string.h>

#include "modrig/command.h"
#include "modrig/tools.h"

static int help_main(int argc, char **argv);

static const struct subcommand {
	const char *name;
	cli_tool_fn run;
	const char *summary;
} subcommands[] = {
#if WITH_COMMANDS
	{ "check", check_main, "say whether modules would load, and if not, why" },
	{ "inspect", inspect_main, "show what is inside a module" },
	{ "graph", graph_main, "show what modules need, and why" },
	{ "list", lsmod_main, "list the loaded modules, as lsmod does" },
	{ "params", params_main, "show a module's parameters, or change them" },
	{ "lint", lint_main, "find the faults in configuration files" },
	{ "coldplug", coldplug_main, "load the drivers of the devices that are present" },
	{ "autoload", autoload_main, "load the modules that are listed for every boot" },
	{ "bundle", bundle_main, "copy modules with all that they need, for an initramfs" },
	{ "static-nodes", static_nodes_main, "list the device nodes that load a module on use" },
#endif
	{ "install-links", install_links_main, "link the classic tools' names to this program" },
	{ "help", help_main, "show this help, or a command's" },
	{ NULL, NULL, NULL },
};

static int print_help(void)
{
	puts("Usage: modrig COMMAND [OPTION...] [ARGUMENT...]\n"
	     "Examine, check and load Linux kernel modules.\n\nCommands:");
	for (const struct subcommand *each = subcommands; each->name; each++)
		printf("  %-15s%s\n", each->name, each->summary);
	fputs("\nTools, as commands or through a link of that name:\n ", stdout);
	for (const struct tool *tool = modrig_tools; tool->name; tool++)
		printf(" %s", tool->name);
	return cli_help("\n\nOptions:\n"
			"  -V, --version  show the version\n"
			"  -h, --help     show this help\n");
}

static int run_tool(const struct tool *tool, int argc, char **argv)
{
	cli_set_name(tool->name);
	return tool->run(argc, argv);
}

static int run_subcommand(int argc, char **argv)
{
	const struct tool *tool = tool_named(argv[0]);

	optind = 0; /* Unlike 1, this also forgets the "+" of the first pass. */
	if (tool)
		return run_tool(tool, argc, argv);
	for (const struct subcommand *each = subcommands; each->name; each++) {
		if (strcmp(each->name, argv[0]) == 0)
			return each->run(argc, argv);
	}
	cli_message(CLI_ERROR, "invalid command '%s'; see 'modrig --help'", argv[0]);
	return EXIT_FAILURE;
}

static int help_main(int argc, char **argv)
{
	char option[] = "--help";

	if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
		return print_help();
	return run_subcommand(2, (char *[]){ argv[1], option, NULL });
}

int modrig_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ NULL, 0, NULL, 0 },
	};
	const struct tool *tool = argc ? tool_named(argv[0]) : NULL;

	if (tool)
		return run_tool(tool, argc, argv);
	switch (getopt_long(argc, argv, "+hV", options, NULL)) {
	case 'h':
		return print_help();
	case 'V':
		return cli_version();
	case '?':
		return EXIT_FAILURE;
	default:
		break;
	}
	if (optind < argc)
		return run_subcommand(argc - optind, argv + optind);
	cli_message(CLI_ERROR, "missing command; see 'modrig --help'");
	return EXIT_FAILURE;
}
