/* Loading the drivers of the devices that are present, in rounds, as buses bring more. */
#include "base/limits.h"
#include "base/pool.h"
#include "boot/devices.h"
#include "boot/verdict.h"

/* Probes mostly sleep, so it pays to have more of them under way than there are CPUs. */
#define JOBS_PER_CPU 2U
#define LEAST_JOBS 8U

struct coldplug {
	struct modrig_tree *tree;
	struct modrig_load_options options;
	struct arena arena;
	struct table tried; /* From a module's name to the int status of its step. */
	struct verdict verdict;
};

/* A goal in one round. */
struct driver {
	const struct modrig_goal *const *goal;
	struct list betters; /* Drivers that come just before it for some device. */
	size_t betters_seen;
	struct driver *held_up; /* The one that is waiting for it to be placed. */
	bool is_met;
};

struct round {
	struct arena *arena;
	struct driver *drivers; /* By step index. */
	struct list wanted;     /* Of struct driver, as the devices name them. */
	struct list requests;
};

static void add_request(struct round *round, const struct modrig_goal *const *goals, size_t count)
{
	struct modrig_request *request = arena_new(round->arena, struct modrig_request);

	if (list_add(round->arena, &round->requests, request))
		*request = (struct modrig_request){ .name = goals[0]->step->name,
						    .match = MODRIG_MATCH_ALIAS,
						    .count = count,
						    .goals = goals };
}

/* Gives @driver a request of its own, after every driver that is better for any device. */
static void place(struct round *round, struct driver *driver)
{
	if (driver->is_met)
		return;
	driver->is_met = true;
	while (driver) {
		if (driver->betters_seen == driver->betters.count) {
			add_request(round, driver->goal, 1);
			driver = driver->held_up;
			continue;
		}

		struct driver *better = driver->betters.items[driver->betters_seen++];

		if (!better->is_met) {
			better->is_met = true;
			better->held_up = driver;
			driver = better;
		}
	}
}

static void note_drivers(const struct coldplug *coldplug, struct round *round,
			 const struct modrig_request *request)
{
	struct driver *previous = NULL;

	for (size_t i = 0; i < request->count; i++) {
		const struct modrig_goal *goal = request->goals[i];
		struct driver *driver = &round->drivers[goal->step->index];

		if (goal->blacklisted || table_get(&coldplug->tried, goal->step->name))
			continue;
		driver->goal = &request->goals[i];
		list_add(round->arena, &round->wanted, driver);
		if (previous)
			list_add(round->arena, &driver->betters, previous);
		previous = driver;
	}
}

/*
 * Taken device by device, a generic driver that is one device's only match would load early and
 * claim another device that has a better one. So all drivers are put in one order first; a
 * request for each pair then holds parallel loading to it.
 */
static void arrange(const struct coldplug *coldplug, struct round *round,
		    const struct modrig_plan *plan)
{
	round->drivers = arena_array(round->arena, plan->step_count, sizeof(struct driver));
	for (size_t i = 0; round->drivers && i < plan->count; i++)
		note_drivers(coldplug, round, plan->requests[i]);
	LIST_EACH(struct driver *, driver, &round->wanted)
		place(round, driver);
	for (size_t i = 0; round->drivers && i < plan->step_count; i++) {
		LIST_EACH(const struct driver *, better, &round->drivers[i].betters) {
			const struct modrig_goal **pair =
				arena_array(round->arena, 2, sizeof(struct modrig_goal *));

			if (!pair)
				return;
			pair[0] = *better->goal;
			pair[1] = *round->drivers[i].goal;
			add_request(round, pair, 2);
		}
	}
}

static void recall_outcomes(const struct coldplug *coldplug, struct run *run)
{
	for (size_t i = 0; i < run->plan->step_count; i++) {
		const struct modrig_step *step = run->plan->steps[i];
		const int *status = table_get(&coldplug->tried, step->name);

		if (status)
			run->outcomes[i] = (struct outcome){ .is_taken = true,
							     .status = *status,
							     .needed_by = step };
	}
}

/* Returns whether anything was done that may have brought devices. */
static bool remember_outcomes(struct coldplug *coldplug, const struct run *run)
{
	struct arena *arena = &coldplug->arena;
	bool any_new = false;

	for (size_t i = 0; i < run->plan->step_count; i++) {
		const struct outcome *outcome = &run->outcomes[i];
		const char *name = run->plan->steps[i]->name;

		if ((!outcome->is_taken && !outcome->goal_failure) ||
		    table_get(&coldplug->tried, name))
			continue;

		int *status = arena_new(arena, int);

		if (status && table_put(arena, &coldplug->tried, arena_strdup(arena, name), status))
			*status =
				outcome->is_taken ? outcome->status : -outcome->goal_failure->code;
		any_new |= outcome->is_taken;
	}
	return any_new;
}

static int run_round(struct coldplug *coldplug, const struct modrig_plan *plan, bool *any_new,
		     struct modrig_error *err)
{
	struct round round = { .arena = &coldplug->arena };
	struct modrig_plan arranged = *plan;
	struct modrig_error told;
	struct run run;

	arrange(coldplug, &round, plan);
	arranged.count = round.requests.count;
	arranged.requests = (const void *)round.requests.items;

	int status = arena_check(round.arena, err);

	if (status == 0)
		status = run_start(&run, coldplug->tree, &arranged, &coldplug->options, err);
	if (status < 0)
		return status;
	verdict_watch(&coldplug->verdict, &run);
	recall_outcomes(coldplug, &run);
	run_loading(&run, &told);
	*any_new = remember_outcomes(coldplug, &run);
	run_end(&run);
	return 0;
}

static int run_rounds(struct coldplug *coldplug, struct modrig_error *err)
{
	struct device_scan scan = { .arena = &coldplug->arena };

	for (unsigned i = 0; i < LIMIT_COLDPLUG_ROUNDS; i++) {
		struct list modaliases = { 0 };
		const struct modrig_plan *plan = NULL;
		bool any_new = false;
		int status = devices_new_modaliases(&scan, &modaliases, err);

		if (status == 0 && modaliases.count)
			status = modrig_plan_make(coldplug->tree, (const void *)modaliases.items,
						  &coldplug->options, &plan, err);
		if (plan)
			status = run_round(coldplug, plan, &any_new, err);
		modrig_free(plan);
		if (status < 0 || !any_new || coldplug->options.flags & MODRIG_DRY_RUN)
			return status;
	}
	return fail(err, ELOOP, "new devices still come after %u rounds", LIMIT_COLDPLUG_ROUNDS);
}

int modrig_coldplug(struct modrig_tree *tree, const struct modrig_load_options *given,
		    struct modrig_error *err)
{
	struct coldplug coldplug = { .tree = tree, .verdict.drivers_may_decline = true };
	struct modrig_load_options *options = &coldplug.options;
	int status = verdict_options(options, given, err);

	if (status < 0)
		return status;
	if (!options->jobs) {
		unsigned jobs = JOBS_PER_CPU * pool_cpus();

		options->jobs = jobs > LEAST_JOBS ? jobs : LEAST_JOBS;
	}
	status = run_rounds(&coldplug, err);
	arena_release(&coldplug.arena);
	return status < 0 ? status : verdict_status(&coldplug.verdict, err);
}
