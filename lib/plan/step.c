/* What is to happen to one module, and what it links to. */
#include "base/str.h"
#include "format/params.h"
#include "plan/planner.h"
#include "tree/config.h"
#include "tree/lookup.h"

struct node *planner_node(struct planner *planner, const struct modrig_module *module)
{
	struct node *node = table_get(&planner->by_name, module->name);

	if (node)
		return node;
	node = arena_new(&planner->arena, struct node);
	if (!node)
		return NULL;
	node->module = *module;
	node->step.name = module->name;
	node->step.parameters = "";
	node->step.index = planner->nodes.count;
	if (!list_add(&planner->arena, &planner->nodes, node) ||
	    !table_put(&planner->arena, &planner->by_name, module->name, node))
		return NULL;
	return node;
}

static void add_links(struct planner *planner, struct node *node, const struct list *modules,
		      struct modrig_link model, struct list *links)
{
	LIST_EACH(const struct modrig_module *, module, modules) {
		const struct node *other = planner_node(planner, module);
		struct modrig_link *link = other && other != node
						   ? arena_new(&planner->arena, struct modrig_link)
						   : NULL;

		if (link && list_add(&planner->arena, links, link)) {
			*link = model;
			link->step = &other->step;
			link->from = &node->step;
			link->wanted = model.wanted ? model.wanted : module->name;
		}
	}
}

static int add_softdeps(struct planner *planner, struct node *node, const struct list *rules,
			enum modrig_reason reason, struct list *links)
{
	LIST_EACH(const struct modrig_rule *, rule, rules) {
		struct modrig_strings names =
			reason == MODRIG_REASON_PRE_SOFTDEP ? rule->pre : rule->post;

		for (size_t i = 0; i < names.count; i++) {
			struct modrig_link model = { .reason = reason, .wanted = names.items[i] };
			struct list modules = { 0 };
			enum modrig_match match;
			int status =
				tree_lookup(planner->tree, model.wanted, MODRIG_LOOKUP_NAMES_ONLY,
					    &planner->arena, &modules, &match, planner->err);

			if (status < 0)
				return status;
			add_links(planner, node, &modules, model, links);
		}
	}
	return 0;
}

static bool uses_rules(const struct planner *planner, const struct node *node)
{
	return !(node->is_requested && planner->flags & MODRIG_IGNORE_COMMANDS);
}

static int link_node(struct planner *planner, struct node *node, const struct list *dependencies)
{
	struct modrig_link model = { .reason = MODRIG_REASON_DEPENDENCY, .required = true };
	struct list links = { 0 };
	struct list rules = { 0 };
	int status = 0;

	add_links(planner, node, dependencies, model, &links);
	if (uses_rules(planner, node))
		status = config_dependencies(planner->tree, MODRIG_RULE_SOFTDEP, node->step.name,
					     &planner->arena, &rules, planner->err);
	if (status == 0)
		status = add_softdeps(planner, node, &rules, MODRIG_REASON_PRE_SOFTDEP, &links);
	if (status == 0)
		status = add_softdeps(planner, node, &rules, MODRIG_REASON_POST_SOFTDEP, &links);
	node->step.links = (struct modrig_links)LIST_VIEW(links);
	return status;
}

static int set_problem(struct planner *planner, struct node *node,
		       const struct modrig_error *problem)
{
	struct modrig_error *kept = arena_new(&planner->arena, struct modrig_error);

	if (!kept || problem->code == ENOMEM)
		return fail_memory(planner->err);
	*kept = *problem;
	node->step.problem = kept;
	node->step.action = MODRIG_ACTION_NONE;
	return 0;
}

static void describe_absence(const struct planner *planner, const struct node *node,
			     struct modrig_error *problem)
{
	const struct modrig_module *module = &node->module;

	if (module->origin.file)
		error_set(problem, ENOENT,
			  "%s:%u: the alias '%s' names '%s', which is not a module in %s",
			  module->origin.file, module->origin.line, module->alias, module->name,
			  planner->tree->directory);
	else
		error_set(problem, ENOENT, "there is no module '%s' in %s", module->name,
			  planner->tree->directory);
}

static int choose_load_action(struct planner *planner, struct node *node)
{
	struct modrig_step *step = &node->step;
	const struct modrig_rule *mask;
	struct modrig_error problem;
	int status = config_first(planner->tree, MODRIG_RULE_MASK, step->name, &planner->arena,
				  &mask, planner->err);

	if (status < 0)
		return status;
	if (mask && !step->builtin) {
		node->is_masked = true;
		error_set(&problem, EPERM, "'%s' is masked by %s:%u", step->name, mask->origin.file,
			  mask->origin.line);
	} else if (step->command) {
		step->action = MODRIG_ACTION_INSTALL;
		return 0;
	} else if (step->path) {
		step->action = MODRIG_ACTION_INSERT;
		if (tree_locate(&planner->arena, &step->path, &problem) == 0)
			return 0;
		if (problem.code == ENOENT)
			error_set(&problem, ENOENT, "%s is missing; if it was removed, run depmod",
				  step->path);
	} else if (step->builtin) {
		step->action = MODRIG_ACTION_BUILTIN;
		return 0;
	} else {
		describe_absence(planner, node, &problem);
	}
	return set_problem(planner, node, &problem);
}

static int gather_settings(struct planner *planner, struct node *node)
{
	struct list settings = { 0 };
	int status = config_settings(planner->tree, node->step.name, node->module.alias,
				     &planner->arena, &settings, planner->err);

	LIST_EACH(const struct modrig_setting *, setting, &node->settings)
		list_add(&planner->arena, &settings, setting);
	LIST_EACH(const struct modrig_setting *, setting, &planner->arguments) {
		if (node->is_requested)
			list_add(&planner->arena, &settings, setting);
	}
	node->step.settings = (struct modrig_settings)LIST_VIEW(settings);
	node->step.parameters = settings.count ? params_join(&planner->arena, &settings) : "";
	return status;
}

int planner_describe(struct planner *planner, struct node *node)
{
	bool removing = planner->flags & MODRIG_REMOVE;
	struct modrig_step *step = &node->step;
	const struct modrig_rule *command = NULL;
	struct list dependencies = { 0 };
	int status = tree_describe(planner->tree, &node->module, &planner->arena, &dependencies,
				   planner->err);

	step->path = node->module.path;
	step->builtin = node->module.builtin;
	if (status == 0 && uses_rules(planner, node))
		status = config_first(planner->tree,
				      removing ? MODRIG_RULE_REMOVE : MODRIG_RULE_INSTALL,
				      step->name, &planner->arena, &command, planner->err);
	step->command = command ? command->value : NULL;
	if (status == 0)
		status = link_node(planner, node, &dependencies);
	if (status < 0)
		return status;
	if (removing) {
		step->action = command ? MODRIG_ACTION_REMOVE : MODRIG_ACTION_DELETE;
		return 0;
	}
	status = gather_settings(planner, node);
	return status < 0 ? status : choose_load_action(planner, node);
}
