/* Which modules go into a bundle: all that loading the requests could reach. */
#include "base/str.h"
#include "boot/bundle.h"
#include "boot/devices.h"
#include "check/diagnose.h"
#include "format/rules.h"
#include "tree/config.h"
#include "tree/lookup.h"

struct choice {
	struct bundle *bundle;
	struct list weakdeps; /* Names for the next pass. */
	bool is_demanded;     /* The caller gave this pass's names, so each must yield a module. */
};

static int note_weakdeps(struct choice *choice, const char *module)
{
	struct bundle *bundle = choice->bundle;
	struct list rules = { 0 };
	int status = config_dependencies(bundle->tree, MODRIG_RULE_WEAKDEP, module, &bundle->arena,
					 &rules, bundle->err);

	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		for (size_t i = 0; i < rule->pre.count; i++)
			list_add(&bundle->arena, &choice->weakdeps, rule->pre.items[i]);
	}
	return status;
}

static int add_step(struct choice *choice, const struct modrig_step *step)
{
	struct bundle *bundle = choice->bundle;
	struct arena *arena = &bundle->arena;

	if (table_get(&bundle->members, step->name))
		return 0;
	/* A softdep may name what this kernel lacks; but a file that the index lists must exist. */
	if (step->problem)
		return step->path ? fail_with(bundle->err, step->problem) : 0;

	struct modrig_module *module = arena_new(arena, struct modrig_module);

	if (!module)
		return fail_memory(bundle->err);
	*module = (struct modrig_module){ .name = arena_strdup(arena, step->name),
					  .path = arena_strdup(arena, step->path),
					  .builtin = step->builtin };
	if (!table_put(arena, &bundle->members, module->name, module) ||
	    !list_add(arena, &bundle->modules, module))
		return fail_memory(bundle->err);

	/* The planner has not looked for the file of a module that has an install command. */
	int status =
		step->command && module->path ? tree_locate(arena, &module->path, bundle->err) : 0;

	return status < 0 ? status : note_weakdeps(choice, module->name);
}

/* What was blacklisted for this boot alone says nothing about the boots that the bundle is for. */
static int find_blacklisting(struct bundle *bundle, const struct modrig_request *request,
			     const struct modrig_goal *goal, const struct modrig_rule **out)
{
	struct list rules = { 0 };

	*out = NULL;
	if (request->match == MODRIG_MATCH_NAME || request->match == MODRIG_MATCH_COMMAND ||
	    request->match == MODRIG_MATCH_BUILTIN)
		return 0;

	int status = config_rules(bundle->tree, MODRIG_RULE_BLACKLIST, goal->step->name,
				  &bundle->arena, &rules, bundle->err);

	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		if (!*out && !str_equal(rule->origin.file, KERNEL_COMMAND_LINE))
			*out = rule;
	}
	return status;
}

/* Returns 1 if @goal is in, and 0 if a rule keeps it out, which @refusal then names. */
static int add_goal(struct choice *choice, const struct modrig_request *request,
		    const struct modrig_goal *goal, struct modrig_error *refusal)
{
	const struct modrig_rule *rule;
	int status = find_blacklisting(choice->bundle, request, goal, &rule);

	if (status < 0)
		return status;
	if (rule) {
		error_set(refusal, EPERM, "'%s' leads to '%s', which %s:%u blacklists",
			  request->name, rule->name, rule->origin.file, rule->origin.line);
		return 0;
	}
	if (goal->problem && (goal->problem->code == EPERM || !goal->step->path)) {
		*refusal = *goal->problem;
		return 0;
	}
	if (goal->problem)
		return fail_with(choice->bundle->err, goal->problem);
	for (size_t i = 0; i < goal->sequence.count && status == 0; i++)
		status = add_step(choice, goal->sequence.items[i]->step);
	return status < 0 ? status : 1;
}

static int add_request(struct choice *choice, const struct modrig_request *request)
{
	struct bundle *bundle = choice->bundle;
	struct modrig_error refusal;
	bool any_added = false;

	error_set(&refusal, ENOENT, "there is no module '%s' in %s", request->name,
		  bundle->tree->directory);
	for (size_t i = 0; i < request->count; i++) {
		int status = add_goal(choice, request, request->goals[i], &refusal);

		if (status < 0)
			return status;
		any_added |= status > 0;
	}
	if (any_added || !choice->is_demanded)
		return 0;
	if (!request->count && bundle->tree->reporter.receive)
		diagnose_not_found(bundle->tree, request->name);
	return fail_with(bundle->err, &refusal);
}

static int add_names(struct choice *choice, const char *const *names)
{
	const struct modrig_load_options options = { .size = sizeof(options),
						     .flags = MODRIG_NO_BLACKLIST };
	const struct modrig_plan *plan = NULL;
	int status =
		modrig_plan_make(choice->bundle->tree, names, &options, &plan, choice->bundle->err);

	for (size_t i = 0; status == 0 && i < plan->count; i++)
		status = add_request(choice, plan->requests[i]);
	modrig_free(plan);
	return status;
}

int bundle_choose_modules(struct bundle *bundle, const char *const *names)
{
	struct choice choice = { .bundle = bundle, .is_demanded = true };
	struct device_scan scan = { .arena = &bundle->arena };
	struct list modaliases = { 0 };
	int status = add_names(&choice, names);

	choice.is_demanded = false;
	if (status == 0 && bundle->options.host)
		status = devices_new_modaliases(&scan, &modaliases, bundle->err);
	if (status == 0 && modaliases.count)
		status = add_names(&choice, (const void *)modaliases.items);
	while (status == 0 && choice.weakdeps.count) {
		const struct list weakdeps = choice.weakdeps;

		choice.weakdeps = (struct list){ 0 };
		status = add_names(&choice, (const void *)weakdeps.items);
	}
	return status;
}
