/* From requested names to a plan: resolve every request, describe every step, then order. */
#include "plan/plan.h"

#include "base/options.h"
#include "format/name.h"
#include "format/params.h"
#include "plan/planner.h"
#include "tree/config.h"
#include "tree/lookup.h"

static int resolve(struct planner *planner, struct modrig_request *request, struct list *modules)
{
	unsigned flags = MODRIG_LOOKUP_NAMES_ONLY;

	if (planner->flags & MODRIG_ALLOW_PATHS)
		flags |= MODRIG_LOOKUP_ALLOW_PATH;
	if (planner->flags & MODRIG_EXACT_NAMES)
		flags |= MODRIG_LOOKUP_NO_ALIASES;

	int status = tree_lookup(planner->tree, request->name, flags, &planner->arena, modules,
				 &request->match, planner->err);

	if (status < 0 || modules->count || !(planner->flags & MODRIG_EXACT_NAMES))
		return status;

	/* It may still be loaded, or have a command. */
	struct modrig_module *module = arena_new(&planner->arena, struct modrig_module);
	char *name = arena_strdup(&planner->arena, request->name);

	if (module && name) {
		name_normalise(name);
		module->name = name;
		list_add(&planner->arena, modules, module);
	}
	request->match = MODRIG_MATCH_NAME;
	return 0;
}

static int check_blacklist(struct planner *planner, const struct modrig_module *module, bool *out)
{
	const struct modrig_rule *rule = NULL;
	int status = 0;

	if (!(planner->flags & (MODRIG_REMOVE | MODRIG_NO_BLACKLIST | MODRIG_RESOLVE_ONLY)) &&
	    (module->alias || planner->flags & MODRIG_USE_BLACKLIST))
		status = config_first(planner->tree, MODRIG_RULE_BLACKLIST, module->name,
				      &planner->arena, &rule, planner->err);
	*out = rule != NULL;
	return status;
}

static int add_goal(struct planner *planner, const struct modrig_module *module, struct list *goals)
{
	struct node *node = planner_node(planner, module);
	bool blacklisted;
	int status =
		node ? check_blacklist(planner, module, &blacklisted) : fail_memory(planner->err);

	if (status < 0)
		return status;

	struct modrig_goal *goal = blacklisted ? NULL : node->goal;

	if (!goal && (goal = arena_new(&planner->arena, struct modrig_goal)))
		*goal = (struct modrig_goal){ .step = &node->step, .blacklisted = blacklisted };
	/* The first request that will load it says which alias's options apply. */
	if (!node->is_requested) {
		node->module = *module;
		node->module.alias = blacklisted ? NULL : module->alias;
		node->is_requested = !blacklisted;
		node->goal = blacklisted ? NULL : goal;
	}
	return list_add(&planner->arena, goals, goal) ? 0 : fail_memory(planner->err);
}

static int add_request(struct planner *planner, const char *name, struct list *requests)
{
	struct modrig_request *request = arena_new(&planner->arena, struct modrig_request);
	struct list modules = { 0 };
	struct list goals = { 0 };

	if (!list_add(&planner->arena, requests, request) ||
	    !(request->name = arena_strdup(&planner->arena, name)))
		return fail_memory(planner->err);

	int status = resolve(planner, request, &modules);

	LIST_EACH(struct modrig_module *, module, &modules) {
		if (planner->flags & MODRIG_EXACT_NAMES)
			module->alias = planner->alias;
		if (status == 0)
			status = add_goal(planner, module, &goals);
	}
	request->count = goals.count;
	request->goals = (const void *)goals.items;
	return status;
}

static void add_settings(struct planner *planner, const struct modrig_request *request,
			 const struct list *settings)
{
	for (size_t i = 0; i < request->count; i++) {
		LIST_EACH(const struct modrig_setting *, setting, settings)
			list_add(&planner->arena,
				 &node_of(planner, request->goals[i]->step)->settings, setting);
	}
}

static int order_goals(struct planner *planner, const struct list *requests)
{
	LIST_EACH(const struct modrig_request *, request, requests) {
		for (size_t i = 0; i < request->count; i++) {
			struct modrig_goal *goal = node_of(planner, request->goals[i]->step)->goal;
			int status = goal && !goal->sequence.count
					     ? planner_order(planner, goal, request->name)
					     : 0;

			if (status < 0)
				return status;
		}
	}
	return 0;
}

int plan_make(struct modrig_tree *tree, const char *const *names, const struct list *settings,
	      const struct modrig_load_options *given, const struct modrig_plan **out,
	      struct modrig_error *err)
{
	struct modrig_load_options options;
	struct list requests = { 0 };
	int status = options_copy(&options, sizeof(options), given, err);
	struct planner planner = { .tree = tree, .flags = options.flags, .err = err };
	bool is_full = !(options.flags & MODRIG_RESOLVE_ONLY);

	planner.alias = arena_strdup(&planner.arena, options.alias);
	if (status == 0)
		status = params_add_options(&planner.arena, &planner.arguments, &options, err);
	for (size_t i = 0; status == 0 && names[i]; i++) {
		status = add_request(&planner, names[i], &requests);
		if (status == 0 && settings)
			add_settings(&planner, requests.items[i], settings->items[i]);
	}
	LIST_EACH(struct node *, node, &planner.nodes) {
		if (status == 0 && is_full)
			status = planner_describe(&planner, node);
	}
	if (status == 0)
		status = arena_check(&planner.arena, err);
	if (status == 0 && is_full)
		status = order_goals(&planner, &requests);

	struct modrig_plan plan = { .count = requests.count,
				    .requests = (const void *)requests.items,
				    .step_count = planner.nodes.count,
				    .steps = (const void *)planner.nodes.items,
				    .removes = options.flags & MODRIG_REMOVE };

	return arena_publish(&planner.arena, status, plan, out, err);
}

int modrig_plan_make(struct modrig_tree *tree, const char *const *names,
		     const struct modrig_load_options *options, const struct modrig_plan **out,
		     struct modrig_error *err)
{
	return plan_make(tree, names, NULL, options, out, err);
}
