#include "load/run.h"

#include <stdlib.h>

#include "check/diagnose.h"

static void explain_not_found(struct modrig_tree *tree, const struct modrig_event *event,
			      const void *data)
{
	(void)data;
	if (WITH_DIAGNOSIS)
		diagnose_not_found(tree, event->name);
}

int run_tell_not_found(struct run *run, const char *name, const struct modrig_error *problem)
{
	struct modrig_event event = { .kind = MODRIG_EVENT_NOT_FOUND,
				      .name = name,
				      .error = problem };

	return actor_fail(&run->actor, event, explain_not_found, NULL);
}

int run_not_found(struct run *run, const struct modrig_request *request, struct modrig_error *err)
{
	if (actor_has(&run->actor, MODRIG_REMOVE))
		error_set(err, ENOENT, "Module %.300s not found.", request->name);
	else
		error_set(err, ENOENT, "Module %.300s not found in directory %s", request->name,
			  run->actor.tree->directory);
	return run_tell_not_found(run, request->name, err);
}

int run_start(struct run *run, struct modrig_tree *tree, const struct modrig_plan *plan,
	      const struct modrig_load_options *options, struct modrig_error *err)
{
	int status = actor_start(&run->actor, tree, options, err);

	if (status < 0)
		return status;
	run->plan = plan;
	run->outcomes = calloc(plan->step_count + 1, sizeof(*run->outcomes));
	if (run->outcomes)
		return 0;
	actor_end(&run->actor);
	return fail_memory(err);
}

void run_end(struct run *run)
{
	for (size_t i = 0; i < run->plan->step_count; i++) {
		free(run->outcomes[i].failure);
		free(run->outcomes[i].goal_failure);
	}
	free(run->outcomes);
	actor_end(&run->actor);
}

int modrig_plan_run(struct modrig_tree *tree, const struct modrig_plan *plan,
		    const struct modrig_load_options *options, struct modrig_error *err)
{
	struct run run;
	struct modrig_error problem;
	int status = run_start(&run, tree, plan, options, err);

	if (status < 0)
		return status;
	/* The plan knows what it is for, whatever these options say. */
	run.actor.options.flags &= ~(unsigned)MODRIG_REMOVE;
	run.actor.options.flags |= plan->removes ? MODRIG_REMOVE : 0U;
	status = (plan->removes ? run_removal : run_loading)(&run, &problem);
	run_end(&run);
	return status < 0 ? fail_with(err, &problem) : 0;
}
