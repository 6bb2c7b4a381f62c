/* A look at a plan's parameters before anything loads. */
#include "check/parameters.h"
#include "load/insert.h"
#include "load/run.h"

/* They come after the configured settings. */
static bool has_arguments(const struct modrig_step *step)
{
	return step->settings.count && !step->settings.items[step->settings.count - 1]->origin.file;
}

static int vet_goal(struct run *run, const struct modrig_goal *goal, struct modrig_error *err)
{
	struct actor *actor = &run->actor;

	if (has_arguments(goal->step) && !goal->blacklisted && actor_explains(actor)) {
		bool is_loaded = run_is_loaded(run, goal->step);

		if (WITH_DIAGNOSIS && !is_loaded)
			parameters_warn_joined(actor->tree, goal->step, NULL,
					       actor->options.arguments);
		else if (is_loaded && !actor_has(actor, MODRIG_FIRST_TIME))
			parameters_warn_unused(actor->tree, goal->step);
	}
	for (size_t i = 0; actor_has(actor, MODRIG_STRICT) && i < goal->sequence.count; i++) {
		const struct modrig_step *step = goal->sequence.items[i]->step;
		const struct insertion insertion = { .step = step, .goal = goal->step->name };
		struct outcome *outcome = &run->outcomes[step->index];

		/* The configuration of a dependency that is already there cannot spoil this load.
		 */
		if (outcome->is_vetted || step->problem || step->builtin ||
		    (step != goal->step && run_is_loaded(run, step)))
			continue;
		outcome->is_vetted = true;
		if (parameters_check(actor->tree, step, NULL, err) < 0)
			return insert_refuse(actor, &insertion, MODRIG_EVENT_REFUSED, err);
	}
	return 0;
}

int run_vet_parameters(struct run *run, struct modrig_error *err)
{
	int status = 0;

	for (size_t i = 0; i < run->plan->count; i++) {
		const struct modrig_request *request = run->plan->requests[i];

		for (size_t j = 0; status == 0 && j < request->count; j++)
			status = vet_goal(run, request->goals[j], err);
	}
	return status;
}
