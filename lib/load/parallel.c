/*
 * Taking a plan's loading steps side by side, ahead of the sequential driver. That one then finds
 * them taken, and is left to judge each request and to take whatever was put off.
 */
#include "base/pool.h"
#include "load/run.h"
#include "load/schedule.h"

struct crew {
	struct run *run;
	struct schedule schedule;
	pthread_mutex_t lock; /* For @schedule; never held while a step is taken. */
	pthread_cond_t has_work;
};

/* The pool calls this once for each task, so one that is not ready yet is sure to come. */
static void take_next(void *data, size_t index, unsigned worker)
{
	struct crew *crew = data;
	struct task *task;

	(void)index;
	(void)worker;
	pthread_mutex_lock(&crew->lock);
	while (!(task = schedule_take(&crew->schedule)))
		pthread_cond_wait(&crew->has_work, &crew->lock);
	pthread_mutex_unlock(&crew->lock);

	/* Another goal may still want it, which the sequential driver will find out. */
	if (task->patron && crew->run->outcomes[task->patron->index].status < 0)
		task->is_put_off = true;
	if (!task->is_put_off)
		run_load_step(crew->run, task->step);

	pthread_mutex_lock(&crew->lock);
	schedule_finish(&crew->schedule, task);

	size_t ready = crew->schedule.ready_count;

	pthread_mutex_unlock(&crew->lock);
	if (ready)
		pthread_cond_broadcast(&crew->has_work);
}

static void admit_request(struct crew *crew, const struct modrig_request *request)
{
	struct modrig_error told;

	for (size_t i = 0; i < request->count; i++) {
		const struct modrig_goal *goal = request->goals[i];
		struct outcome *outcome = &crew->run->outcomes[goal->step->index];

		if (goal->blacklisted || outcome->is_admitted)
			continue;
		outcome->is_admitted = run_admit_goal(crew->run, goal, &told) > 0;
		if (outcome->is_admitted)
			schedule_add_goal(&crew->schedule, goal);
	}
}

void run_ahead(struct run *run)
{
	struct crew crew = { .run = run,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .has_work = PTHREAD_COND_INITIALIZER };

	if (schedule_start(&crew.schedule, run->plan)) {
		for (size_t i = 0; i < run->plan->count; i++)
			admit_request(&crew, run->plan->requests[i]);
		if (schedule_close(&crew.schedule, run->plan))
			pool_run(crew.schedule.order.count, run->actor.options.jobs, take_next,
				 &crew);
	}
	pthread_cond_destroy(&crew.has_work);
	pthread_mutex_destroy(&crew.lock);
	arena_release(&crew.schedule.arena);
}
