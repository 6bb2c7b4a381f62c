#include "modrig/loading.h"

int loading_option(struct loading *loading, int argc, char **argv)
{
	struct command *command = &loading->command;

	for (int option; (option = command_option(command, argc, argv));) {
		if (option == 'n') {
			loading->options.flags |= MODRIG_DRY_RUN;
			loading->events.is_dry_run = true;
		} else if (option == 'v') {
			loading->events.show_steps = true;
			loading->events.show_tolerated = true;
		} else if (option != 'j') {
			return option;
		} else if (!cli_jobs(optarg, &loading->options.jobs)) {
			command->status = EXIT_FAILURE;
			command->finished = true;
		}
	}
	if (!command->finished && optind < argc) {
		command->status = command_misuse(argv[0], "this command takes no operands");
		command->finished = true;
	}
	return 0;
}

static const char *result_of(const struct loading *loading, const struct modrig_event *event)
{
	if (event->error)
		return event->tolerated ? "skipped" : event->step ? "failed" : "not-found";
	return loading->events.is_dry_run ? "would-load" : "loaded";
}

static void on_event(void *data, const struct modrig_event *event)
{
	struct loading *loading = data;
	struct json *json = &loading->json;
	const struct modrig_step *step = event->step;

	cli_event(&loading->events, event);
	if (!loading->command.json || event->kind == MODRIG_EVENT_START)
		return;
	json_object(json, NULL);
	json_string(json, "name", event->name);
	json_string(json, "result", result_of(loading, event));
	json_string(json, "path", step ? step->path : NULL);
	json_string(json, "command", step ? step->command : NULL);
	json_string(json, "parameters", step ? step->parameters : "");
	json_string(json, "error", event->error ? event->error->message : NULL);
	json_object_end(json);
}

int loading_run(struct loading *loading, struct modrig_tree *tree, loading_fn load)
{
	bool json = loading->command.json;
	struct modrig_error err;

	loading->options.size = sizeof(loading->options);
	loading->options.event = on_event;
	loading->options.data = loading;
	loading->events.refusal_level = CLI_ERROR;
	if (json) {
		loading->options.flags |= MODRIG_COMMANDS_TO_STDERR;
		loading->events.show_steps = false;
		json_array(&loading->json, "modules");
	}

	int status = load(tree, &loading->options, &err);

	if (json)
		json_array_end(&loading->json);
	return cli_events_status(&loading->events, status, &err);
}
