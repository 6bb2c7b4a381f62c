/* modprobe --json, with -D or -R. */
#include "cli/json.h"
#include "modprobe/modprobe.h"

struct listener {
	struct cli_events *events;
	struct json json;
};

static void print_step(void *data, const struct modrig_event *event)
{
	static const char actions[][8] = {
		[MODRIG_ACTION_BUILTIN] = "builtin", [MODRIG_ACTION_INSERT] = "insmod",
		[MODRIG_ACTION_INSTALL] = "install", [MODRIG_ACTION_DELETE] = "rmmod",
		[MODRIG_ACTION_REMOVE] = "remove",
	};
	struct listener *listener = data;
	const struct modrig_step *step = event->step;
	struct json *json = &listener->json;

	if (event->kind != MODRIG_EVENT_START) {
		cli_event(listener->events, event);
		return;
	}
	json_object(json, NULL);
	json_string(json, "name", step->name);
	json_string(json, "action", actions[step->action]);
	json_string(json, "path", step->path);
	json_string(json, "command", step->command);
	json_string(json, "parameters", step->parameters);
	json_array(json, "settings");
	for (size_t i = 0; i < step->settings.count; i++)
		json_setting(json, step->settings.items[i]);
	json_array_end(json);
	json_object_end(json);
}

int modprobe_json_steps(struct modrig_tree *tree, const struct modrig_plan *plan,
			struct modrig_load_options options, struct modrig_error *err)
{
	struct listener listener = { .events = options.data };

	options.event = print_step;
	options.data = &listener;
	json_array(&listener.json, NULL);

	int status = modrig_plan_run(tree, plan, &options, err);

	json_array_end(&listener.json);
	return status;
}

void modprobe_json_requests(const struct modrig_plan *plan)
{
	struct json json = { 0 };

	json_array(&json, NULL);
	for (size_t i = 0; i < plan->count; i++) {
		const struct modrig_request *request = plan->requests[i];

		json_object(&json, NULL);
		json_string(&json, "request", request->name);
		json_array(&json, "modules");
		for (size_t k = 0; k < request->count; k++)
			json_string(&json, NULL, request->goals[k]->step->name);
		json_array_end(&json);
		json_object_end(&json);
	}
	json_array_end(&json);
}
