/* lsmod --json */
#include "cli/json.h"
#include "lsmod/lsmod.h"

void lsmod_print_json(const struct modrig_loaded_list *list)
{
	static const char states[][10] = { [MODRIG_STATE_ABSENT] = "absent",
					   [MODRIG_STATE_LIVE] = "live",
					   [MODRIG_STATE_COMING] = "loading",
					   [MODRIG_STATE_GOING] = "unloading" };
	struct json json = { 0 };

	json_array(&json, NULL);
	for (size_t i = 0; i < list->count; i++) {
		const struct modrig_loaded *module = list->items[i];

		json_object(&json, NULL);
		json_string(&json, "name", module->name);
		json_size(&json, "size", module->size);
		json_number(&json, "references", module->references);
		json_strings(&json, "holders", module->holders);
		json_string(&json, "state", states[module->state]);
		json_string(&json, "taints", module->taints);
		json_bool(&json, "permanent", module->permanent);
		json_object_end(&json);
	}
	json_array_end(&json);
}
