/* Which loading steps must wait for which, and which of those that are ready goes first. */
#pragma once

#include "base/list.h"

struct task {
	const struct modrig_step *step; /* NULL if no admitted goal has it. */
	size_t position;                /* In the sequential order. */
	struct list followers;
	size_t waiting_for;
	uint64_t chain; /* The cost of the longest run of tasks that starts here. */
	/* If it is there for a post softdep, the step whose failure makes it pointless. */
	const struct modrig_step *patron;
	bool is_put_off;
};

/* Not locked. */
struct schedule {
	struct arena arena;
	struct task *tasks; /* By step index. */
	struct list order;
	struct task **ready; /* A heap. */
	size_t ready_count;
};

/* Starts an empty schedule. Whether or not memory sufficed, finish by releasing its arena. */
bool schedule_start(struct schedule *schedule, const struct modrig_plan *plan);

/* Adds the steps of @goal. Goals come in the sequential order. */
void schedule_add_goal(struct schedule *schedule, const struct modrig_goal *goal);

/* Orders the tasks once every goal has been added. Fails if memory has run out. */
bool schedule_close(struct schedule *schedule, const struct modrig_plan *plan);

/* The ready task with the longest chain; there must be one. */
struct task *schedule_take(struct schedule *schedule);

/* Makes ready what waited only for @task, and returns how many. */
size_t schedule_finish(struct schedule *schedule, const struct task *task);
