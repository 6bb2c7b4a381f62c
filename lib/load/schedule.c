#include "load/schedule.h"

#include <sys/stat.h>

/* Loading takes a fixed time plus one that grows with the file; this many bytes make them equal. */
#define FIXED_COST_BYTES (64U << 10)

bool schedule_start(struct schedule *schedule, const struct modrig_plan *plan)
{
	*schedule = (struct schedule){ 0 };
	schedule->tasks = arena_array(&schedule->arena, plan->step_count, sizeof(struct task));
	schedule->ready = arena_array(&schedule->arena, plan->step_count, sizeof(struct task *));
	return !schedule->arena.failed;
}

/*
 * Makes two steps keep the order in which the sequential driver would take them. Since every wait
 * is for an earlier step, no loop of softdeps can become a deadlock.
 */
static void keep_order(struct schedule *schedule, const struct modrig_step *one,
		       const struct modrig_step *other)
{
	struct task *a = &schedule->tasks[one->index];
	struct task *b = &schedule->tasks[other->index];
	struct task *earlier = a->position < b->position ? a : b;
	struct task *later = earlier == a ? b : a;

	if (a != b && a->step && b->step && list_add(&schedule->arena, &earlier->followers, later))
		later->waiting_for++;
}

void schedule_add_goal(struct schedule *schedule, const struct modrig_goal *goal)
{
	const struct modrig_step *patron = NULL;

	for (size_t i = 0; i < goal->sequence.count; i++) {
		const struct modrig_link *link = goal->sequence.items[i];
		struct task *task = &schedule->tasks[link->step->index];

		if (!task->step) {
			task->step = link->step;
			task->position = schedule->order.count;
			task->patron =
				link->reason == MODRIG_REASON_POST_SOFTDEP ? link->from : patron;
			list_add(&schedule->arena, &schedule->order, task);
		}
		if (link->step == goal->step)
			patron = goal->step;
	}
}

static void order_links(struct schedule *schedule, struct task *task)
{
	const struct modrig_links *links = &task->step->links;
	const struct modrig_link *softdep = NULL;

	/* In a loop of softdeps the patron can come second, and then decides nothing. */
	if (task->patron && schedule->tasks[task->patron->index].position > task->position)
		task->patron = NULL;
	if (task->patron)
		keep_order(schedule, task->patron, task->step);
	for (size_t i = 0; i < links->count; i++) {
		const struct modrig_link *link = links->items[i];

		keep_order(schedule, link->step, task->step);
		if (link->required || !schedule->tasks[link->step->index].step)
			continue;
		/* A softdep line promises its own order, and an alias in it has priorities. */
		if (softdep)
			keep_order(schedule, softdep->step, link->step);
		softdep = link;
	}
}

/* The first driver to load claims the device. */
static void order_providers(struct schedule *schedule, const struct modrig_request *request)
{
	const struct modrig_step *previous = NULL;

	for (size_t i = 0; i < request->count; i++) {
		const struct modrig_step *step = request->goals[i]->step;

		if (!schedule->tasks[step->index].step)
			continue;
		if (previous)
			keep_order(schedule, previous, step);
		previous = step;
	}
}

static bool goes_before(const struct task *a, const struct task *b)
{
	return a->chain != b->chain ? a->chain > b->chain : a->position < b->position;
}

static void make_ready(struct schedule *schedule, struct task *task)
{
	struct task **heap = schedule->ready;
	size_t at = schedule->ready_count++;

	for (; at && goes_before(task, heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = task;
}

static void measure_chain(struct task *task)
{
	struct stat about;

	LIST_EACH(const struct task *, follower, &task->followers) {
		if (follower->chain > task->chain)
			task->chain = follower->chain;
	}
	task->chain++;
	if (task->step->path && stat(task->step->path, &about) == 0)
		task->chain += (uint64_t)about.st_size / FIXED_COST_BYTES;
}

bool schedule_close(struct schedule *schedule, const struct modrig_plan *plan)
{
	LIST_EACH(struct task *, task, &schedule->order)
		order_links(schedule, task);
	for (size_t i = 0; i < plan->count; i++)
		order_providers(schedule, plan->requests[i]);
	for (size_t i = schedule->order.count; i > 0; i--) {
		struct task *task = schedule->order.items[i - 1];

		measure_chain(task);
		if (!task->waiting_for)
			make_ready(schedule, task);
	}
	return !schedule->arena.failed;
}

struct task *schedule_take(struct schedule *schedule)
{
	struct task **heap = schedule->ready;
	struct task *best = heap[0];
	size_t count = --schedule->ready_count;
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		if (child + 1 < count && goes_before(heap[child + 1], heap[child]))
			child++;
		if (!goes_before(heap[child], heap[count]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = heap[count];
	return best;
}

size_t schedule_finish(struct schedule *schedule, const struct task *task)
{
	size_t before = schedule->ready_count;

	LIST_EACH(struct task *, follower, &task->followers) {
		follower->is_put_off |= task->is_put_off;
		if (--follower->waiting_for == 0)
			make_ready(schedule, follower);
	}
	return schedule->ready_count - before;
}
