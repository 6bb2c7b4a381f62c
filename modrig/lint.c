/* modrig lint: the faults in configuration files, with an exit status to gate a build on. */
#include <string.h>

#include "modrig/command.h"

enum {
	OPTION_STRICT = COMMAND_OPTION_OWN,
	OPTION_SYNTAX
};

static const char help[] =
	"Usage: modrig lint [OPTION...] [FILE...]\n"
	"Find the faults in modprobe.d, or in the given files and directories.\n"
	"The exit status is 1 if there is an error.\n\n"
	"  -v, --verbose              also show notes, such as of rules for other kernels\n"
	"      --syntax=SYNTAX        modprobe, depmod or list; by default a file's\n"
	"                             directory decides\n"
	"      --strict               fail on warnings too\n" COMMAND_JSON_HELP COMMAND_HELP;

static const struct option options[] = {
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "syntax", required_argument, NULL, OPTION_SYNTAX },
	{ "verbose", no_argument, NULL, 'v' },
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

static enum modrig_syntax find_syntax(const char *name)
{
	if (strcmp(name, "modprobe") == 0)
		return MODRIG_SYNTAX_MODPROBE;
	if (strcmp(name, "depmod") == 0)
		return MODRIG_SYNTAX_DEPMOD;
	return strcmp(name, "list") == 0 ? MODRIG_SYNTAX_LIST : MODRIG_SYNTAX_BY_PATH;
}

struct manner {
	bool strict;
	bool verbose;
};

static int print_findings(const struct modrig_findings *found, bool as_json, struct manner manner)
{
	struct json json = { 0 };
	struct findings printed = { .json = as_json ? &json : NULL };

	if (as_json)
		json_array(&json, NULL);
	for (size_t i = 0; i < found->count; i++) {
		if (manner.verbose || found->items[i]->level != MODRIG_LEVEL_NOTE)
			findings_print(&printed, found->items[i]);
	}
	if (as_json)
		json_array_end(&json);
	return printed.count[MODRIG_LEVEL_ERROR] ||
			       (manner.strict && printed.count[MODRIG_LEVEL_WARNING])
		       ? EXIT_FAILURE
		       : EXIT_SUCCESS;
}

int lint_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = "v" COMMAND_SHORT_OPTIONS,
				   .long_options = options };
	enum modrig_syntax syntax = MODRIG_SYNTAX_BY_PATH;
	struct manner manner = { 0 };

	for (int option; (option = command_option(&command, argc, argv));) {
		if (option == OPTION_STRICT)
			manner.strict = true;
		else if (option == 'v')
			manner.verbose = true;
		else if (!(syntax = find_syntax(optarg)))
			return command_misuse(argv[0], "the syntax is modprobe, depmod or list");
	}
	if (command.finished)
		return command.status;

	struct modrig_tree *tree = cli_open_tree(command.tree);
	const struct modrig_findings *found = NULL;
	struct modrig_error err;

	if (!tree)
		return EXIT_FAILURE;

	int status = modrig_lint(tree, optind < argc ? cli_list(argv + optind) : NULL, syntax,
				 &found, &err) < 0
			     ? cli_fail(&err)
			     : print_findings(found, command.json, manner);

	modrig_free(found);
	modrig_tree_close(tree);
	return status;
}
