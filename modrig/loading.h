/* What coldplug and autoload share: their options, and telling what was loaded. */
#pragma once

#include "cli/events.h"
#include "modrig/command.h"

#define LOADING_SHORT_OPTIONS COMMAND_SHORT_OPTIONS "j:nv"
/* clang-format off */
#define LOADING_LONG_OPTIONS                      \
	COMMAND_LONG_OPTIONS,                     \
	COMMAND_JSON_OPTION,                      \
	{ "dry-run", no_argument, NULL, 'n' },    \
	{ "jobs", required_argument, NULL, 'j' }, \
	{ "verbose", no_argument, NULL, 'v' }
/* clang-format on */
#define LOADING_HELP                                                  \
	"  -j, --jobs=N               load up to N modules at once\n" \
	"  -n, --dry-run              load nothing\n"                 \
	"  -v, --verbose              print each step\n" COMMAND_JSON_HELP COMMAND_HELP

/* Set up @command and zero the rest. */
struct loading {
	struct command command;
	struct modrig_load_options options;
	struct cli_events events;
	struct json json;
};

/* As command_option(), but also deals with the options above, and refuses operands. */
int loading_option(struct loading *loading, int argc, char **argv);

typedef int (*loading_fn)(struct modrig_tree *tree, const struct modrig_load_options *options,
			  struct modrig_error *err);

/* Calls @load and returns the exit status. With --json, adds "modules" to the open object. */
int loading_run(struct loading *loading, struct modrig_tree *tree, loading_fn load);
