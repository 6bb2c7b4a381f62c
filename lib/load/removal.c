/* Removing a plan's goals, with whatever they leave unused. */
#include <string.h>

#include "base/limits.h"
#include "base/table.h"
#include "load/delete.h"
#include "load/run.h"
#include "sys/running.h"

struct remover {
	struct run *run;
	struct arena arena;
	struct table gone;     /* What this run has removed or, if dry, would have. */
	struct table reserved; /* Holders and what they hold: each goes in its own turn. */
	unsigned depth;
};

struct usage {
	bool is_known; /* Without /sys and /proc only the kernel's answer can tell. */
	bool is_loaded;
	bool is_busy;
	struct list holders;
};

static struct usage usage_of(struct remover *remover, const char *name)
{
	struct modrig_loaded module;
	struct usage usage = { .is_known =
				       running_module(name, &remover->arena, &module, NULL) == 0 };
	int references = module.references;

	usage.is_loaded = !table_get(&remover->gone, name) &&
			  (!usage.is_known || module.state != MODRIG_STATE_ABSENT);
	for (size_t i = 0; i < module.holders.count; i++) {
		if (table_get(&remover->gone, module.holders.items[i]))
			references--;
		else
			list_add(&remover->arena, &usage.holders, module.holders.items[i]);
	}
	usage.is_busy = references > 0 || usage.holders.count;
	return usage;
}

static int unload(struct remover *remover, const struct modrig_step *step, bool tolerated,
		  struct modrig_error *err)
{
	int status = delete_step(&remover->run->actor, step, tolerated, err);

	if (status == 0)
		table_add(&remover->arena, &remover->gone,
			  arena_strdup(&remover->arena, step->name));
	return status;
}

static int remove_goal(struct remover *remover, const struct modrig_goal *goal,
		       struct modrig_error *err);

/* Each goes as if it had been asked for: by its command, and with what it leaves unused. */
static int remove_holders(struct remover *remover, const char *name, struct modrig_error *err)
{
	static const struct modrig_load_options options = {
		.size = sizeof(options), .flags = MODRIG_REMOVE | MODRIG_EXACT_NAMES
	};
	struct actor *actor = &remover->run->actor;
	struct usage usage = usage_of(remover, name);
	int status = 0;

	if (remover->depth > LIMIT_SOFTDEP_DEPTH)
		return 0; /* The module then proves to be in use. */
	table_add(&remover->arena, &remover->reserved, arena_strdup(&remover->arena, name));
	LIST_EACH(const char *, holder, &usage.holders)
		table_add(&remover->arena, &remover->reserved, holder);
	remover->depth++;
	LIST_EACH(const char *, holder, &usage.holders) {
		const char *names[] = { holder, NULL };
		const struct modrig_plan *plan = NULL;

		if (status < 0 || table_get(&remover->gone, holder))
			continue;
		if (modrig_plan_make(actor->tree, names, &options, &plan, err) < 0)
			status = delete_refuse(actor, &(struct modrig_step){ .name = holder }, err);
		else
			status = remove_goal(remover, plan->requests[0]->goals[0], err);
		modrig_free(plan);
	}
	remover->depth--;
	return status;
}

static int remove_requested(struct remover *remover, const struct modrig_step *step,
			    struct modrig_error *err)
{
	struct actor *actor = &remover->run->actor;
	int status = actor_has(actor, MODRIG_REMOVE_HOLDERS)
			     ? remove_holders(remover, step->name, err)
			     : 0;

	if (status < 0)
		return status;
	if (step->action == MODRIG_ACTION_DELETE && !actor->options.wait_ms &&
	    !actor_has(actor, MODRIG_IGNORE_LOADED) && usage_of(remover, step->name).is_busy) {
		error_set(err, EAGAIN, "Module %s is in use.", step->name);
		return delete_refuse(actor, step, err);
	}
	return unload(remover, step, false, err);
}

/* A softdep or a dependency goes only if nothing else wants it, and may fail quietly. */
static void remove_if_unused(struct remover *remover, const struct modrig_link *link)
{
	struct modrig_step step = *link->step;
	struct modrig_error ignored;

	if (table_get(&remover->reserved, step.name))
		return;
	/* What a module that stays had wanted stays too. Its post softdeps were ahead of it. */
	if (link->reason != MODRIG_REASON_POST_SOFTDEP &&
	    !table_get(&remover->gone, link->from->name))
		return;
	if (link->reason == MODRIG_REASON_DEPENDENCY) {
		step.action = MODRIG_ACTION_DELETE;
		step.command = NULL;
	}

	struct usage usage = usage_of(remover, step.name);

	if (step.command ? !table_get(&remover->gone, step.name) && !usage.is_busy
			 : usage.is_loaded && !usage.is_busy)
		unload(remover, &step, true, &ignored);
}

static int remove_goal(struct remover *remover, const struct modrig_goal *goal,
		       struct modrig_error *err)
{
	struct actor *actor = &remover->run->actor;
	const struct modrig_step *step = goal->step;
	int status = 0;

	if (!step->command && !actor_has(actor, MODRIG_IGNORE_LOADED)) {
		if (step->builtin)
			status = fail(err, ENOENT, "Module %s is builtin.", step->name);
		else if (usage_of(remover, step->name).is_loaded)
			status = 0;
		else if (actor_has(actor, MODRIG_FIRST_TIME))
			status = fail(err, ENOENT, "Module %s is not in kernel.", step->name);
		else
			return 0;
		if (status < 0)
			return delete_refuse(actor, step, err);
	}
	for (size_t i = 0; i < goal->sequence.count && status == 0; i++) {
		const struct modrig_link *link = goal->sequence.items[i];

		if (link->required)
			status = remove_requested(remover, step, err);
		else
			remove_if_unused(remover, link);
	}
	return status;
}

static int remove_request(struct remover *remover, const struct modrig_request *request,
			  struct modrig_error *err)
{
	int status = request->count ? 0 : run_not_found(remover->run, request, err);

	/* One provider of an alias may hold another, so those that are held go second. */
	for (size_t pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < request->count && status == 0; i++) {
			const struct modrig_goal *goal = request->goals[i];
			struct outcome *outcome = &remover->run->outcomes[goal->step->index];

			if (outcome->is_taken || (pass == 0 && request->count > 1 &&
						  usage_of(remover, goal->step->name).is_busy))
				continue;
			outcome->is_taken = true;
			status = remove_goal(remover, goal, err);
		}
	}
	return status;
}

/* Whether a module of @request is in use; @height is the most dependencies that one has. */
static bool is_held(struct remover *remover, const struct modrig_request *request, size_t *height)
{
	bool held = false;

	*height = 0;
	for (size_t i = 0; i < request->count; i++) {
		const struct modrig_step *step = request->goals[i]->step;
		size_t dependencies = 0;

		while (dependencies < step->links.count &&
		       step->links.items[dependencies]->required)
			dependencies++;
		*height = dependencies > *height ? dependencies : *height;
		held |= usage_of(remover, step->name).is_busy;
	}
	return held;
}

/* The first request that nothing holds or, if all are held, the one that may free the others. */
static size_t choose_next(struct remover *remover, const struct list *pending)
{
	size_t highest = 0;
	size_t greatest_height = 0;

	for (size_t i = 0; i < pending->count && pending->count > 1; i++) {
		size_t height;

		if (!is_held(remover, pending->items[i], &height))
			return i;
		if (height > greatest_height) {
			greatest_height = height;
			highest = i;
		}
	}
	return highest;
}

int run_removal(struct run *run, struct modrig_error *err)
{
	struct remover remover = { .run = run };
	struct list pending = { 0 };
	struct modrig_error later;
	int status = 0;

	for (size_t i = 0; i < run->plan->count; i++)
		list_add(&remover.arena, &pending, run->plan->requests[i]);
	while (pending.count && !remover.arena.failed &&
	       (status == 0 || actor_has(&run->actor, MODRIG_KEEP_GOING))) {
		size_t next = choose_next(&remover, &pending);
		int result =
			remove_request(&remover, pending.items[next], status < 0 ? &later : err);

		status = status < 0 ? status : result;
		memmove(&pending.items[next], &pending.items[next + 1],
			(pending.count-- - next) * sizeof(*pending.items));
	}
	if (status == 0)
		status = arena_check(&remover.arena, err);
	arena_release(&remover.arena);
	return status;
}
