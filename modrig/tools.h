/* The classic tools, which the modrig program can also be. */
#pragma once

#include "cli/cli.h"

struct tool {
	const char *name;
	cli_tool_fn run;
};

/* Those that this build has; the last entry's name is NULL. */
extern const struct tool modrig_tools[];

/* The tool that has the last component of @path for its name, or NULL. */
const struct tool *tool_named(const char *path);
