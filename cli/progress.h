/* A progress bar on standard error, for work that turns out to be slow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct cli_progress {
	const char *label;
	int64_t next_draw; /* In milliseconds of the monotonic clock. */
	bool is_shown;
};

/* Returns false if standard error is no terminal that can show a bar. */
bool cli_progress_start(struct cli_progress *progress, const char *label);

/* Draws the bar once a second has passed since the start, and erases it when all is done. */
void cli_progress_update(struct cli_progress *progress, uint64_t done, uint64_t total);
