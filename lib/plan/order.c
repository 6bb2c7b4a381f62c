/* The order in which one goal's steps are taken. */
#include "base/limits.h"
#include "plan/planner.h"

struct ordering {
	struct planner *planner;
	struct list sequence;
	unsigned depth;
};

static void append(struct ordering *ordering, const struct modrig_link *link)
{
	struct planner *planner = ordering->planner;
	struct modrig_link *copy = arena_new(&planner->arena, struct modrig_link);

	if (list_add(&planner->arena, &ordering->sequence, copy)) {
		*copy = *link;
		copy->required = node_of(planner, link->step)->required_for == planner->goal_number;
	}
}

/* Whether this goal meets @step for the first time: which is what cuts loops of softdeps. */
static bool first_meeting(const struct ordering *ordering, const struct modrig_step *step)
{
	struct node *node = node_of(ordering->planner, step);
	bool first = node->expanded_for != ordering->planner->goal_number;

	node->expanded_for = ordering->planner->goal_number;
	return first;
}

static int too_deep(const struct ordering *ordering, const struct modrig_step *step)
{
	return fail(ordering->planner->err, ELOOP, "softdeps go more than %u deep at %s",
		    LIMIT_SOFTDEP_DEPTH, step->name);
}

static bool needs_masked(const struct planner *planner, const struct modrig_step *step)
{
	for (size_t i = 0; i < step->links.count; i++) {
		const struct modrig_link *link = step->links.items[i];

		if (link->required && node_of(planner, link->step)->is_masked)
			return true;
	}
	return node_of(planner, step)->is_masked;
}

static int order_load(struct ordering *ordering, const struct modrig_link *link);

static int load_softdeps(struct ordering *ordering, const struct modrig_step *step,
			 enum modrig_reason reason)
{
	int status = 0;

	for (size_t i = 0; i < step->links.count && status == 0; i++) {
		const struct modrig_link *link = step->links.items[i];

		if (link->reason == reason && !needs_masked(ordering->planner, link->step))
			status = order_load(ordering, link);
	}
	return status;
}

static int load_between_softdeps(struct ordering *ordering, const struct modrig_link *link)
{
	struct node *node = node_of(ordering->planner, link->step);
	int status = load_softdeps(ordering, link->step, MODRIG_REASON_PRE_SOFTDEP);

	if (node->placed_for != ordering->planner->goal_number)
		append(ordering, link);
	node->placed_for = ordering->planner->goal_number;
	return status < 0 ? status
			  : load_softdeps(ordering, link->step, MODRIG_REASON_POST_SOFTDEP);
}

static int order_load(struct ordering *ordering, const struct modrig_link *link)
{
	const struct modrig_links *links = &link->step->links;
	int status = 0;

	if (!first_meeting(ordering, link->step))
		return 0;
	if (ordering->depth > LIMIT_SOFTDEP_DEPTH)
		return too_deep(ordering, link->step);
	ordering->depth++;
	for (size_t i = 0; i < links->count && links->items[i]->required && status == 0; i++)
		status = load_between_softdeps(ordering, links->items[i]);
	if (status == 0)
		status = load_between_softdeps(ordering, link);
	ordering->depth--;
	return status;
}

static int order_removal(struct ordering *ordering, const struct modrig_link *link);

/* Last first. What was asked for by name is left to its own goal. */
static int remove_linked(struct ordering *ordering, const struct modrig_step *step,
			 enum modrig_reason reason)
{
	int status = 0;

	for (size_t i = step->links.count; i > 0 && status == 0; i--) {
		const struct modrig_link *link = step->links.items[i - 1];

		if (link->reason != reason || node_of(ordering->planner, link->step)->is_requested)
			continue;
		/* A dependency may come twice, since a softdep can hold it the first time. */
		if (reason == MODRIG_REASON_DEPENDENCY)
			append(ordering, link);
		else
			status = order_removal(ordering, link);
	}
	return status;
}

static int order_removal(struct ordering *ordering, const struct modrig_link *link)
{
	if (!first_meeting(ordering, link->step))
		return 0;
	if (ordering->depth > LIMIT_SOFTDEP_DEPTH)
		return too_deep(ordering, link->step);
	ordering->depth++;

	int status = remove_linked(ordering, link->step, MODRIG_REASON_POST_SOFTDEP);

	append(ordering, link);
	if (status == 0 && link->step->action == MODRIG_ACTION_DELETE)
		status = remove_linked(ordering, link->step, MODRIG_REASON_DEPENDENCY);
	if (status == 0)
		status = remove_linked(ordering, link->step, MODRIG_REASON_PRE_SOFTDEP);
	ordering->depth--;
	return status;
}

int planner_order(struct planner *planner, struct modrig_goal *goal, const char *wanted)
{
	const struct modrig_link request = { .step = goal->step, .wanted = wanted };
	const struct modrig_links *links = &goal->step->links;
	struct ordering ordering = { .planner = planner };
	bool removing = planner->flags & MODRIG_REMOVE;

	node_of(planner, goal->step)->required_for = ++planner->goal_number;
	goal->problem = goal->step->problem;
	for (size_t i = 0; !removing && i < links->count && links->items[i]->required; i++) {
		node_of(planner, links->items[i]->step)->required_for = planner->goal_number;
		if (!goal->problem)
			goal->problem = links->items[i]->step->problem;
	}

	int status = (removing ? order_removal : order_load)(&ordering, &request);

	goal->sequence = (struct modrig_links)LIST_VIEW(ordering.sequence);
	return status;
}
