#include "cli/progress.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

#define QUIET_MILLISECONDS 1000
#define REDRAW_MILLISECONDS 100
#define ERASE_TO_END "\033[K"

static int64_t milliseconds(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool cli_progress_start(struct cli_progress *progress, const char *label)
{
	const char *terminal = getenv("TERM");

	*progress = (struct cli_progress){ label, milliseconds() + QUIET_MILLISECONDS, false };
	return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void cli_progress_update(struct cli_progress *progress, uint64_t done, uint64_t total)
{
	static const char bar[] = "##############################";
	const int width = sizeof(bar) - 1;
	int64_t now = milliseconds();

	if (done >= total) {
		if (progress->is_shown)
			fputs("\r" ERASE_TO_END, stderr);
		progress->is_shown = false;
	} else if (now >= progress->next_draw) {
		int percent = (int)(done * 100 / total);

		fprintf(stderr, "\r%s [%-*.*s] %2d%%" ERASE_TO_END, progress->label, width,
			width * percent / 100, bar, percent);
		progress->next_draw = now + REDRAW_MILLISECONDS;
		progress->is_shown = true;
	}
}
