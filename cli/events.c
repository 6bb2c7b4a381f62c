#include "cli/events.h"

static void print_step(const struct modrig_step *step)
{
	static const char verbs[][9] = {
		[MODRIG_ACTION_BUILTIN] = "builtin ", [MODRIG_ACTION_INSERT] = "insmod ",
		[MODRIG_ACTION_INSTALL] = "install ", [MODRIG_ACTION_DELETE] = "rmmod ",
		[MODRIG_ACTION_REMOVE] = "remove ",
	};
	const struct modrig_settings *settings = &step->settings;

	fputs(verbs[step->action], stdout);
	cli_print(step->command                          ? step->command
		  : step->action == MODRIG_ACTION_INSERT ? step->path
							 : step->name);
	/* The spaces are kmod's: one after the path, and one more after configured options. */
	if (step->action == MODRIG_ACTION_INSERT || step->action == MODRIG_ACTION_INSTALL) {
		putchar(' ');
		cli_print(step->parameters);
		if (settings->count && settings->items[settings->count - 1]->origin.file)
			putchar(' ');
	}
	putchar('\n');
}

void cli_event(void *data, const struct modrig_event *event)
{
	struct cli_events *events = data;

	if (event->kind == MODRIG_EVENT_START && events->show_steps) {
		print_step(event->step);
		/* The line must be out before a command writes, or a module stops the machine. */
		if (!events->is_dry_run)
			fflush(stdout);
	} else if (event->error && event->tolerated) {
		if (events->show_tolerated)
			cli_message(CLI_WARNING, "%s", event->error->message);
	} else if (event->error) {
		bool is_refusal = !event->step || (event->kind == MODRIG_EVENT_REFUSED &&
						   event->step->action >= MODRIG_ACTION_DELETE);

		cli_message(is_refusal ? events->refusal_level : CLI_ERROR, "%s",
			    event->error->message);
		events->saw_failure = true;
	}
}

int cli_events_status(const struct cli_events *events, int status, const struct modrig_error *err)
{
	if (status < 0 && !events->saw_failure)
		cli_fail(err);
	return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
