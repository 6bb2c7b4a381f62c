/* Loading and removing. */
#include <syslog.h>

#include "kmod/layer.h"

struct action {
	struct kmod_module *mod;
	bool is_quiet;
	int (*run_install)(struct kmod_module *mod, const char *command, void *data);
	const void *data;
	void (*print)(struct kmod_module *mod, bool install, const char *options);
};

static struct kmod_module *module_of(const struct action *action, const struct modrig_step *step)
{
	if (strcmp(step->name, action->mod->name) == 0)
		return kmod_module_ref(action->mod);
	return module_get(action->mod->ctx, step->name, NULL);
}

static void on_event(void *data, const struct modrig_event *event)
{
	const struct action *action = data;
	struct logger *logger = &action->mod->ctx->logger;

	logger->failure_priority = 0;
	if (event->error) {
		/* udev meets drivers without hardware, and loses races, on every boot. */
		bool is_routine = action->is_quiet || event->tolerated ||
				  event->error->code == ENODEV || event->error->code == EEXIST;

		logger_failure(logger, is_routine ? LOG_INFO : LOG_ERR, event->error);
	} else if (event->kind == MODRIG_EVENT_START && action->print) {
		struct kmod_module *mod = module_of(action, event->step);

		if (mod)
			action->print(mod, event->step->action == MODRIG_ACTION_INSTALL,
				      event->step->parameters);
		kmod_module_unref(mod);
	}
}

static int run_command(void *data, const struct modrig_step *step, const char *shell_command)
{
	const struct action *action = data;
	struct kmod_module *mod = module_of(action, step);
	int status =
		mod ? action->run_install(mod, shell_command, writable(action->data)) : -ENOMEM;

	kmod_module_unref(mod);
	return status > 0 ? -ECHILD : status;
}

static struct modrig_load_options options_for(struct action *action, unsigned flags,
					      const char *parameters)
{
	return (struct modrig_load_options){ .size = sizeof(struct modrig_load_options),
					     .flags = flags,
					     .parameters = parameters,
					     .event = on_event,
					     .run_command =
						     action->run_install ? run_command : NULL,
					     .data = action };
}

/* The flags for inserting have the values of the first two for probing. */
static unsigned translate_flags(unsigned flags)
{
	return (flags & KMOD_PROBE_FORCE_VERMAGIC ? MODRIG_FORCE_VERMAGIC : 0U) |
	       (flags & KMOD_PROBE_FORCE_MODVERSION ? MODRIG_FORCE_MODVERSIONS : 0U) |
	       (flags & KMOD_PROBE_IGNORE_COMMAND ? MODRIG_IGNORE_COMMANDS : 0U) |
	       (flags & KMOD_PROBE_IGNORE_LOADED ? MODRIG_IGNORE_LOADED : 0U) |
	       (flags & KMOD_PROBE_DRY_RUN ? MODRIG_DRY_RUN : 0U) |
	       (flags & KMOD_PROBE_FAIL_ON_LOADED ? MODRIG_FIRST_TIME : 0U);
}

int module_plan(const struct kmod_module *mod, struct modrig_load_options options,
		const struct modrig_plan **out)
{
	const char *const names[] = { mod->file ? mod->file : mod->name, NULL };
	struct modrig_error err;

	options.size = sizeof(options);
	options.flags |= MODRIG_EXACT_NAMES | MODRIG_NO_BLACKLIST;
	options.flags |= mod->file ? MODRIG_ALLOW_PATHS : 0U;
	options.alias = mod->alias;
	return logged(mod->ctx,
		      modrig_plan_make(context_tree(mod->ctx), names, &options, out, &err), &err);
}

static bool is_in_kernel(const struct modrig_step *step, unsigned flags)
{
	return !(flags & KMOD_PROBE_IGNORE_LOADED) &&
	       (step->builtin || modrig_state_of(step->name) == MODRIG_STATE_LIVE);
}

/* The flag among @flags by which the blacklist stops @goal, or 0. */
static int stopping_flag(const struct kmod_module *mod, const struct modrig_goal *goal,
			 unsigned flags)
{
	int flag = mod->alias && flags & KMOD_PROBE_APPLY_BLACKLIST_ALIAS_ONLY
			   ? KMOD_PROBE_APPLY_BLACKLIST_ALIAS_ONLY
		   : flags & KMOD_PROBE_APPLY_BLACKLIST_ALL
			   ? KMOD_PROBE_APPLY_BLACKLIST_ALL
			   : (int)(flags & KMOD_PROBE_APPLY_BLACKLIST);

	if (flag && module_is_blacklisted(mod->ctx, mod->name))
		return is_in_kernel(goal->step, flags) ? 0 : flag;
	for (size_t i = 0; flags & KMOD_PROBE_APPLY_BLACKLIST_ALL && i < goal->sequence.count;
	     i++) {
		const struct modrig_step *step = goal->sequence.items[i]->step;

		if (module_is_blacklisted(mod->ctx, step->name) && !is_in_kernel(step, flags))
			return is_in_kernel(goal->step, flags) ? 0 : KMOD_PROBE_APPLY_BLACKLIST_ALL;
	}
	return 0;
}

int kmod_module_probe_insert_module(
	struct kmod_module *mod, unsigned int flags, const char *extra_options,
	int (*run_install)(struct kmod_module *m, const char *cmdline, void *data),
	const void *data,
	void (*print_action)(struct kmod_module *m, bool install, const char *options))
{
	struct action action = { mod, false, run_install, data, print_action };
	struct modrig_load_options options =
		options_for(&action, translate_flags(flags), extra_options);
	const struct modrig_plan *plan;
	int status = mod ? module_plan(mod, options, &plan) : -ENOENT;

	if (status != 0)
		return status;

	struct snapshot *snapshot = snapshot_hold(mod->ctx);

	/* If its file has gone, the tree's module of that name must not stand in. */
	if (mod->file && plan->requests[0]->match != MODRIG_MATCH_PATH)
		status = -ENOENT;
	else
		status = stopping_flag(mod, plan->requests[0]->goals[0], flags);
	if (status == 0)
		status = modrig_plan_run(snapshot->tree, plan, &options, NULL);
	mod->ctx->logger.failure_priority = 0;
	modrig_free(plan);
	snapshot_drop(snapshot);
	return status;
}

int kmod_module_insert_module(struct kmod_module *mod, unsigned int flags, const char *options)
{
	struct action action = { .mod = mod };
	unsigned force = flags & (KMOD_INSERT_FORCE_VERMAGIC | KMOD_INSERT_FORCE_MODVERSION);
	struct modrig_load_options how = options_for(&action, translate_flags(force), options);
	const char *path = kmod_module_get_path(mod);

	if (!path)
		return -ENOENT;

	int status = modrig_insert(mod->ctx->snapshot->tree, path, &how, NULL);

	mod->ctx->logger.failure_priority = 0;
	return status;
}

int kmod_module_remove_module(struct kmod_module *mod, unsigned int flags)
{
	struct action action = { .mod = mod, .is_quiet = flags & KMOD_REMOVE_NOLOG };
	unsigned force = flags & KMOD_REMOVE_FORCE ? MODRIG_FORCE_DELETE : 0;
	struct modrig_load_options how = options_for(&action, MODRIG_IGNORE_LOADED | force, NULL);

	/* modrig_delete() would take it for a path. */
	if (!mod || strchr(mod->name, '/'))
		return -ENOENT;

	int status = modrig_delete(context_tree(mod->ctx), mod->name, &how, NULL);

	mod->ctx->logger.failure_priority = 0;
	return status;
}
