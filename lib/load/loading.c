/* Loading a plan's goals in the order given. */
#include <stdlib.h>

#include "load/insert.h"
#include "load/run.h"

bool run_is_loaded(const struct run *run, const struct modrig_step *step)
{
	const struct actor *actor = &run->actor;

	if (actor_has(actor, MODRIG_IGNORE_LOADED | MODRIG_RESOLVE_ONLY))
		return false;
	/* A dry run for another root is a question about that root, not about this kernel. */
	if (step->builtin || (actor->tree->root && actor_has(actor, MODRIG_DRY_RUN)))
		return step->builtin;
	return modrig_state_of(step->name) == MODRIG_STATE_LIVE;
}

static void keep_failure(struct modrig_error **kept, const struct modrig_error *failure)
{
	if (!*kept && (*kept = malloc(sizeof(*failure))))
		**kept = *failure;
}

static int admit_goal(struct run *run, const struct modrig_goal *goal, struct modrig_error *err)
{
	struct insertion insertion = { .step = goal->step, .goal = goal->step->name };

	if (run_is_loaded(run, goal->step)) {
		if (!actor_has(&run->actor, MODRIG_FIRST_TIME))
			return 0;
		error_set(err, EEXIST, "Module already in kernel");
		return insert_refuse(&run->actor, &insertion, MODRIG_EVENT_REFUSED, err);
	}
	for (size_t i = 0; goal->problem && i < goal->sequence.count; i++) {
		const struct modrig_link *link = goal->sequence.items[i];

		if (link->required && link->step->problem && !run_is_loaded(run, link->step)) {
			*err = *link->step->problem;
			insertion.step = link->step;
			return insert_refuse(&run->actor, &insertion, MODRIG_EVENT_REFUSED, err);
		}
	}
	for (size_t i = 0; i < goal->sequence.count; i++) {
		const struct modrig_link *link = goal->sequence.items[i];
		struct outcome *outcome = &run->outcomes[link->step->index];

		if (link->required && !outcome->is_taken && (!outcome->needed_by || !link->from))
			outcome->needed_by = goal->step;
	}
	return !goal->blacklisted;
}

int run_admit_goal(struct run *run, const struct modrig_goal *goal, struct modrig_error *err)
{
	struct outcome *outcome = &run->outcomes[goal->step->index];

	if (goal->blacklisted)
		return admit_goal(run, goal, err);
	if (outcome->goal_failure)
		return fail_with(err, outcome->goal_failure);

	int status = outcome->is_admitted ? 1 : admit_goal(run, goal, err);

	outcome->is_admitted = false;
	if (status < 0)
		keep_failure(&outcome->goal_failure, err);
	return status;
}

static const struct modrig_step *failed_dependency(const struct run *run,
						   const struct modrig_step *step)
{
	for (size_t i = 0; i < step->links.count && step->links.items[i]->required; i++) {
		if (run->outcomes[step->links.items[i]->step->index].status < 0)
			return step->links.items[i]->step;
	}
	return NULL;
}

static int take_step(struct run *run, const struct modrig_step *step, struct modrig_error *err)
{
	struct actor *actor = &run->actor;
	const struct modrig_step *needed_by = run->outcomes[step->index].needed_by;
	const struct modrig_step *failed = failed_dependency(run, step);
	const struct insertion insertion = {
		.step = step,
		.goal = needed_by ? needed_by->name : step->name,
		.tolerated = !needed_by,
		.must_be_new = needed_by == step && actor_has(actor, MODRIG_FIRST_TIME),
	};
	int status = 0;

	if (run_is_loaded(run, step))
		return 0;
	if (failed) /* Its own failure has been told; a goal that is left out is told later. */
		return fail(err, -run->outcomes[failed->index].status,
			    "could not insert '%s': it needs '%s', which failed", step->name,
			    failed->name);
	if (step->problem) {
		*err = *step->problem;
		return insert_refuse(actor, &insertion, MODRIG_EVENT_REFUSED, err);
	}
	actor_tell(actor, MODRIG_EVENT_START, step);
	if (actor_has(actor, MODRIG_DRY_RUN) || step->builtin)
		status = 0;
	else if (step->action == MODRIG_ACTION_INSERT)
		status = insert_step(actor, &insertion, err);
	else if (actor_run_command(actor, step, err) < 0)
		status = insert_refuse(actor, &insertion, MODRIG_EVENT_FAILED, err);
	if (status == 0)
		actor_tell(actor, MODRIG_EVENT_DONE, step);
	return status;
}

int run_load_step(struct run *run, const struct modrig_step *step)
{
	struct outcome *outcome = &run->outcomes[step->index];
	struct modrig_error problem;

	if (!outcome->is_taken) {
		outcome->status = take_step(run, step, &problem);
		outcome->is_taken = true;
		if (outcome->status < 0)
			keep_failure(&outcome->failure, &problem);
	}
	return outcome->status;
}

/* @step's failure fails @goal. Tells so, unless it was told in @goal's name when it happened. */
static int fail_goal(struct run *run, const struct modrig_goal *goal,
		     const struct modrig_step *step, struct modrig_error *err)
{
	const struct outcome *outcome = &run->outcomes[step->index];
	struct modrig_event event = { .kind = MODRIG_EVENT_REFUSED,
				      .step = goal->step,
				      .error = err };

	if (outcome->failure)
		*err = *outcome->failure;
	else
		error_set_system(err, -outcome->status, step->name);
	if (outcome->needed_by == goal->step)
		return outcome->status;
	if (step != goal->step && outcome->needed_by)
		error_set(err, err->code, "could not insert '%s': it needs '%s', which failed",
			  goal->step->name, step->name);
	return actor_fail(&run->actor, event, NULL, NULL);
}

static int load_goal(struct run *run, const struct modrig_goal *goal, struct modrig_error *err)
{
	int status = run_admit_goal(run, goal, err);

	for (size_t i = 0; status > 0 && i < goal->sequence.count; i++) {
		const struct modrig_link *link = goal->sequence.items[i];

		if (run_load_step(run, link->step) < 0 && link->required) {
			status = fail_goal(run, goal, link->step, err);
			keep_failure(&run->outcomes[goal->step->index].goal_failure, err);
		}
	}
	return status < 0 ? status : 0;
}

/* Every provider of an alias is tried. One that is blacklisted neither helps nor harms. */
static int load_request(struct run *run, const struct modrig_request *request,
			struct modrig_error *err)
{
	struct modrig_error later;
	bool any_loaded = false;
	int status = request->count ? 0 : run_not_found(run, request, err);

	for (size_t i = 0; i < request->count; i++) {
		int result = load_goal(run, request->goals[i], status < 0 ? &later : err);

		any_loaded |= result == 0 && !request->goals[i]->blacklisted;
		status = status < 0 ? status : result;
	}
	return any_loaded ? 0 : status;
}

int run_loading(struct run *run, struct modrig_error *err)
{
	struct modrig_error later;
	int status = run_vet_parameters(run, err);

	if (status < 0)
		return status;
	if (run->actor.options.jobs > 1) {
		run->actor.options.flags |= MODRIG_KEEP_GOING;
		if (!actor_has(&run->actor, MODRIG_DRY_RUN))
			run_ahead(run);
	}
	for (size_t i = 0; i < run->plan->count; i++) {
		int result = load_request(run, run->plan->requests[i], status < 0 ? &later : err);

		status = status < 0 ? status : result;
		if (status < 0 && !actor_has(&run->actor, MODRIG_KEEP_GOING))
			break;
	}
	return status;
}
