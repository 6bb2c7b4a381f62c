/* Which files a check is about. */
#include <unistd.h>

#include "base/str.h"
#include "check/check.h"
#include "format/name.h"
#include "tree/lookup.h"

static struct candidate *add(struct check *check, const char *path)
{
	struct arena *arena = check->inquiry.arena;
	struct candidate *candidate = path ? arena_new(arena, struct candidate) : NULL;

	if (!candidate || !list_add(arena, &check->candidates, candidate))
		return NULL;
	candidate->path = path;
	return candidate;
}

/* Of several files with one name, only the one in the index is ever loaded. */
static int choose_copy(struct check *check, const char *name, struct candidate *candidate,
		       struct modrig_error *err)
{
	struct arena *arena = check->inquiry.arena;
	struct modrig_module module = { .name = name };
	int status = tree_describe(check->target.tree, &module, arena, NULL, err);

	if (status == 0 && module.path && tree_locate(arena, &module.path, NULL) == 0)
		candidate->path = module.path;
	return status;
}

int check_choose_all(struct check *check, struct modrig_error *err)
{
	struct arena *arena = check->inquiry.arena;
	const char *directory = check->target.tree->directory;
	struct table by_name = { 0 };
	int status = 0;

	if (!check->files.count) {
		if (access(directory, F_OK) == 0)
			return fail(err, ENOENT, "%s holds no modules", directory);
		explain_no_directory(&check->inquiry);
	}
	table_reserve(arena, &by_name, check->files.count);
	LIST_EACH(const char *, file, &check->files) {
		const char *name = name_of_module(arena, file);
		struct candidate *earlier = name ? table_get(&by_name, name) : NULL;

		if (!earlier)
			table_put(arena, &by_name, name,
				  add(check, tree_module_file(check->target.tree, arena, file)));
		else if (status == 0)
			status = choose_copy(check, name, earlier, err);
	}
	check->target.knows_tree = true;
	return status;
}

static void add_step(struct check *check, const struct modrig_link *link)
{
	const struct modrig_step *step = link->step;
	const char *path = step->path;

	tree_locate(check->inquiry.arena, &path, NULL);
	LIST_EACH(struct candidate *, earlier, &check->candidates) {
		if (earlier->step && str_equal(earlier->path, path)) {
			earlier->is_optional &= !link->required;
			return;
		}
	}

	struct candidate *candidate = add(check, path);

	if (candidate) {
		candidate->step = step;
		candidate->is_optional = !link->required;
	}
}

static void choose_goal(struct check *check, const struct modrig_goal *goal)
{
	struct inquiry *inquiry = &check->inquiry;

	inquiry->module = goal->step->name;
	inquiry->level = goal->problem ? MODRIG_LEVEL_ERROR : MODRIG_LEVEL_NOTE;
	if (goal->problem) {
		tell(inquiry, "refused", NULL, "%s", goal->problem->message);
		return;
	}
	if (goal->blacklisted)
		tell(inquiry, "blacklisted", NULL,
		     "%s is blacklisted, so this alias does not load it", inquiry->module);
	else if (goal->step->action == MODRIG_ACTION_BUILTIN)
		tell(inquiry, "built-in", NULL, "%s is built into the kernel", inquiry->module);
	for (size_t i = 0; i < goal->sequence.count; i++) {
		const struct modrig_link *link = goal->sequence.items[i];

		inquiry->level = link->required ? MODRIG_LEVEL_ERROR : MODRIG_LEVEL_WARNING;
		if (link->step->problem) {
			tell(inquiry, "refused", NULL, "%s", link->step->problem->message);
		} else if (link->step->action == MODRIG_ACTION_INSERT) {
			add_step(check, link);
		} else if (link->step->action == MODRIG_ACTION_INSTALL) {
			check_cannot_verify(check, "what an install command does");
			table_add(inquiry->arena, &check->target.present, link->step->name);
		}
	}
}

static int choose_named(struct check *check, const char *name, struct modrig_error *err)
{
	struct inquiry *inquiry = &check->inquiry;
	const struct modrig_plan *plan;
	int status = modrig_plan_make(inquiry->tree, (const char *const[]){ name, NULL }, NULL,
				      &plan, err);

	if (status < 0)
		return status;
	if (!list_add(inquiry->arena, &check->plans, plan)) {
		modrig_free(plan);
		return fail_memory(err);
	}

	const struct modrig_request *request = plan->requests[0];

	for (size_t i = 0; i < request->count; i++)
		choose_goal(check, request->goals[i]);
	if (!request->count) {
		inquiry->module = name;
		inquiry->level = MODRIG_LEVEL_ERROR;
		tell(inquiry, "not-found", NULL, "not found in %s", inquiry->tree->directory);
		inquiry->level = MODRIG_LEVEL_NOTE;
		inquiry->told = 0;
		explain_not_found(inquiry, name);
	}
	return 0;
}

int check_choose(struct check *check, const char *name, struct modrig_error *err)
{
	if (!strchr(name, '/') && !(name_suffix(name) && access(name, F_OK) == 0))
		return choose_named(check, name, err);
	return add(check, name) ? 0 : fail_memory(err);
}
