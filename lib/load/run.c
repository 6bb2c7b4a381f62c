#include "load/run.h"

#include <stdlib.h>

#include "check/diagnose.h"

static void explain_not_found(struct modrig_tree *tree, const struct modrig_event *event,
			      const void *data)
{
	(void)data;
	diagnose_not_found(tree, event->name);
}

int run_not_found(struct run *run, const struct modrig_request *request, struct modrig_error *err)
{
	struct modrig_event event = { .kind = MODRIG_EVENT_NOT_FOUND,
				      .name = request->name,
				      .error = err };

	if (actor_has(&run->actor, MODRIG_REMOVE))
		error_set(err, ENOENT, "Module %s not found.", request->name);
	else
		error_set(err, ENOENT, "Module %s not found in directory %s", request->name,
			  run->actor.tree->directory);
	return actor_fail(&run->actor, event, explain_not_found, NULL);
}

int modrig_plan_run(struct modrig_tree *tree, const struct modrig_plan *plan,
		    const struct modrig_load_options *options, struct modrig_error *err)
{
	struct run run = { .plan = plan };
	struct modrig_error problem;
	int status = actor_start(&run.actor, tree, options, err);

	if (status < 0)
		return status;
	/* The plan knows what it is for, whatever these options say. */
	if (plan->step_count) {
		enum modrig_action action = plan->steps[0]->action;

		run.actor.options.flags &= ~(unsigned)MODRIG_REMOVE;
		if (action == MODRIG_ACTION_DELETE || action == MODRIG_ACTION_REMOVE)
			run.actor.options.flags |= MODRIG_REMOVE;
	}
	run.outcomes = calloc(plan->step_count + 1, sizeof(*run.outcomes));
	if (run.outcomes) {
		if (actor_has(&run.actor, MODRIG_REMOVE))
			status = run_removal(&run, &problem);
		else if ((status = run_vet_parameters(&run, &problem)) == 0)
			status = run_loading(&run, &problem);
		for (size_t i = 0; i < plan->step_count; i++) {
			free(run.outcomes[i].failure);
			free(run.outcomes[i].goal_failure);
		}
	} else {
		status = fail_memory(&problem);
	}
	free(run.outcomes);
	actor_end(&run.actor);
	return status < 0 ? fail_with(err, &problem) : 0;
}
