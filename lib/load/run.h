/* Carrying out a plan. */
#pragma once

#include "load/actor.h"

/* What has come of one step. Only the thread that takes the step changes it. */
struct outcome {
	bool is_vetted;
	bool is_taken;
	int status;
	/* The first goal that cannot do without it; if there is none, a failure is tolerated. */
	const struct modrig_step *needed_by;
	struct modrig_error *failure; /* On the heap; NULL unless it failed. */

	/* Of the goal that has it as its own step. */
	bool is_admitted;                  /* By run_ahead(), and not judged yet. */
	struct modrig_error *goal_failure; /* As @failure; it has been sent as an event. */
};

struct run {
	struct actor actor;
	const struct modrig_plan *plan;
	struct outcome *outcomes; /* By step index. */
};

int run_start(struct run *run, struct modrig_tree *tree, const struct modrig_plan *plan,
	      const struct modrig_load_options *options, struct modrig_error *err);
void run_end(struct run *run);

/* Whether @step is built in or live, as far as this run is to know. */
bool run_is_loaded(const struct run *run, const struct modrig_step *step);

/*
 * Looks at @goal before any of its steps. Returns 1 if they are to be taken, 0 if there is nothing
 * to do, or a negative errno that has been sent as an event.
 */
int run_admit_goal(struct run *run, const struct modrig_goal *goal, struct modrig_error *err);

/* Takes a loading step once, unless a dependency has failed; a repeat gives the same status. */
int run_load_step(struct run *run, const struct modrig_step *step);

/* Sends the event for a request that matched nothing, and returns -ENOENT. */
int run_not_found(struct run *run, const struct modrig_request *request, struct modrig_error *err);

/* The same in the caller's own words. */
int run_tell_not_found(struct run *run, const char *name, const struct modrig_error *problem);

/* Takes loading steps on several threads. What it leaves, if only for lack of memory, is untaken.
 */
void run_ahead(struct run *run);

/* Looks at the parameters before anything loads: warns, or under MODRIG_STRICT may refuse. */
int run_vet_parameters(struct run *run, struct modrig_error *err);

/* The two drivers. @err is not NULL. */
int run_loading(struct run *run, struct modrig_error *err);
int run_removal(struct run *run, struct modrig_error *err);
