/* What the subcommands of modrig share. */
#pragma once

#include "cli/cli.h"
#include "cli/json.h"

/* A subcommand's argv starts with its own name. */
int autoload_main(int argc, char **argv);
int bundle_main(int argc, char **argv);
int coldplug_main(int argc, char **argv);
int check_main(int argc, char **argv);
int graph_main(int argc, char **argv);
int inspect_main(int argc, char **argv);
int install_links_main(int argc, char **argv);
int lint_main(int argc, char **argv);
int params_main(int argc, char **argv);
int static_nodes_main(int argc, char **argv);

enum {
	COMMAND_OPTION_ROOT = 256,
	COMMAND_OPTION_JSON,
	COMMAND_OPTION_OWN, /* The first value for a subcommand's own long options. */
};

/* Pieces of a subcommand's option tables and help; each takes those that it supports. */
/* clang-format off */
#define COMMAND_SHORT_OPTIONS "hk:"
#define COMMAND_LONG_OPTIONS                                      \
	{ "help", no_argument, NULL, 'h' },                       \
	{ "root", required_argument, NULL, COMMAND_OPTION_ROOT }, \
	{ "set-version", required_argument, NULL, 'k' }
#define COMMAND_JSON_OPTION { "json", no_argument, NULL, COMMAND_OPTION_JSON }
/* clang-format on */
#define COMMAND_JSON_HELP "      --json                 print JSON\n"
#define COMMAND_HELP                                                                   \
	"      --root=DIR             take modules and configuration from DIR alone\n" \
	"  -k, --set-version=VERSION  use this kernel release\n"                       \
	"  -h, --help                 show this help\n"

/* Set the first three fields and zero the rest. */
struct command {
	const char *help;
	const char *short_options;
	const struct option *long_options;

	struct modrig_tree_options tree; /* From --root and -k, for cli_open_tree(). */
	bool json;
	bool finished; /* Help or a complaint has been printed: return @status. */
	int status;
};

/* The next of the subcommand's own options, or 0 at the end. Deals with the shared ones. */
int command_option(struct command *command, int argc, char **argv);

/* Prints an error and where to find help; returns EXIT_FAILURE. */
int command_misuse(const char *subcommand, const char *complaint);

/* Findings that are a subcommand's result, and so go to standard output. Zeroed, it prints text. */
struct findings {
	struct json *json; /* Else each is an item of the array that is open here. */
	size_t count[MODRIG_LEVEL_NOTE + 1];
};

/* A modrig_report_fn for struct findings. The text is "FILE:LINE: LEVEL: message". */
void findings_print(void *data, const struct modrig_finding *finding);

/* Prints @text in an SGR @style, such as "1" or "31", if standard output takes colour. */
void command_print_styled(const char *style, const char *text);
