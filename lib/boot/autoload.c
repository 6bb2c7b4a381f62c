/* Loading the modules that are listed for every boot. */
#include "boot/verdict.h"
#include "plan/plan.h"
#include "tree/module_list.h"

static void tell_not_found(struct run *run, const char *name, struct modrig_origin origin)
{
	struct modrig_error problem;

	/* A precision of 0 prints nothing for line 0. */
	error_set(&problem, ENOENT, "%s%s%.0u: there is no module '%s' in %s", origin.file,
		  origin.line ? ":" : "", origin.line, name, run->actor.tree->directory);
	run_tell_not_found(run, name, &problem);
}

static int load(struct module_list *listing, const struct modrig_plan *plan,
		const struct modrig_load_options *options, struct modrig_error *err)
{
	struct modrig_plan found = *plan;
	struct verdict verdict = { 0 };
	struct list requests = { 0 };
	struct modrig_error told;
	struct run run;
	int status = run_start(&run, listing->tree, &found, options, err);

	if (status < 0)
		return status;
	verdict_watch(&verdict, &run);
	for (size_t i = 0; i < plan->count; i++) {
		const struct module_list_entry *entry = listing->entries.items[i];

		if (plan->requests[i]->count)
			list_add(&listing->arena, &requests, plan->requests[i]);
		else
			tell_not_found(&run, plan->requests[i]->name, entry->origin);
	}
	found.count = requests.count;
	found.requests = (const void *)requests.items;

	bool all_found = !verdict.first_failure.code;

	status = run_loading(&run, &told);
	run_end(&run);
	/* A provider that failed does not count if another one of its alias loaded. */
	if (status < 0 || !all_found)
		status = verdict_status(&verdict, err);
	return status < 0 ? status : arena_check(&listing->arena, err);
}

int modrig_autoload(struct modrig_tree *tree, const struct modrig_load_options *given,
		    struct modrig_error *err)
{
	struct module_list listing = { .tree = tree };
	const struct modrig_plan *plan = NULL;
	struct modrig_load_options options;
	int status = verdict_options(&options, given, err);

	if (status == 0)
		status = module_list_read(&listing, NULL, err);
	if (status == 0 && listing.names.count)
		status = plan_make(tree, (const void *)listing.names.items, &listing.entries,
				   &options, &plan, err);
	if (plan)
		status = load(&listing, plan, &options, err);
	modrig_free(plan);
	arena_release(&listing.arena);
	return status;
}
