/*
 * Taking a plan's loading steps side by side, ahead of the sequential driver. That one then finds
 * them taken, and is left to judge each request and to take whatever was put off.
 */
#include <semaphore.h>

#include "base/pool.h"
#include "load/run.h"
#include "load/schedule.h"

struct crew {
	struct run *run;
	struct schedule schedule;
	pthread_mutex_t lock; /* For @schedule; never held while a step is taken. */
	sem_t ready;          /* Counts the tasks that are ready. */
};

/* The pool calls this once for each task, so one that is not ready yet is sure to come. */
static void take_next(void *data, size_t index, unsigned worker)
{
	struct crew *crew = data;

	(void)index;
	(void)worker;
	while (sem_wait(&crew->ready) < 0)
		continue;
	pthread_mutex_lock(&crew->lock);

	struct task *task = schedule_take(&crew->schedule);

	pthread_mutex_unlock(&crew->lock);

	/* Another goal may still want it, which the sequential driver will find out. */
	if (task->patron && crew->run->outcomes[task->patron->index].status < 0)
		task->is_put_off = true;
	if (!task->is_put_off)
		run_load_step(crew->run, task->step);

	pthread_mutex_lock(&crew->lock);

	size_t freed = schedule_finish(&crew->schedule, task);

	pthread_mutex_unlock(&crew->lock);
	while (freed--)
		sem_post(&crew->ready);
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
	struct crew crew = { .run = run, .lock = PTHREAD_MUTEX_INITIALIZER };

	if (schedule_start(&crew.schedule, run->plan)) {
		for (size_t i = 0; i < run->plan->count; i++)
			admit_request(&crew, run->plan->requests[i]);
		if (schedule_close(&crew.schedule, run->plan) &&
		    sem_init(&crew.ready, 0, (unsigned)crew.schedule.ready_count) == 0) {
			pool_run(crew.schedule.order.count, run->actor.options.jobs, take_next,
				 &crew);
			sem_destroy(&crew.ready);
		}
	}
	pthread_mutex_destroy(&crew.lock);
	arena_release(&crew.schedule.arena);
}
