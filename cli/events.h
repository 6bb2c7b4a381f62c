/* Printing what the library does as it loads and removes modules. */
#pragma once

#include "cli/cli.h"

struct cli_events {
	bool show_steps; /* As "insmod PATH OPTIONS", "rmmod NAME" and so on. */
	bool is_dry_run;
	bool show_tolerated; /* Failures of softdeps. */
	/* For a name that is not found, or a module that cannot be removed. */
	enum cli_level refusal_level;
	bool saw_failure;
};

/* For modrig_load_options.event, with a struct cli_events as the data. */
void cli_event(void *data, const struct modrig_event *event);

/* The exit status for a call that sent events; prints @err if none of them told of it. */
int cli_events_status(const struct cli_events *events, int status, const struct modrig_error *err);
