/* Running a shell command. */
#pragma once

#include "base/list.h"

/*
 * Runs @command with /bin/sh and waits. @variables are NAME=VALUE strings that add to or replace
 * the environment. Returns -EINVAL, saying how it ended, unless it exits with 0.
 */
int shell_run(const char *command, const struct list *variables, struct arena *arena,
	      struct modrig_error *err);
