#include "load/delete.h"

#include <fcntl.h>
#include <time.h>

#include "base/text.h"
#include "check/diagnose.h"
#include "format/name.h"
#include "sys/kernel.h"
#include "sys/running.h"
#include "tree/lookup.h"

#define LONGEST_PAUSE_MS 100U

static void explain(struct modrig_tree *tree, const struct modrig_event *event, const void *data)
{
	(void)data;
	if (WITH_DIAGNOSIS)
		diagnose_delete(tree, event->name, event->error->code);
}

int delete_refuse(struct actor *actor, const struct modrig_step *step, struct modrig_error *err)
{
	struct modrig_event event = { .kind = MODRIG_EVENT_REFUSED, .step = step, .error = err };

	return actor_fail(actor, event, err->code == EAGAIN ? explain : NULL, NULL);
}

static int delete_patiently(const char *name, unsigned flags, unsigned wait_ms)
{
	int status;

	for (unsigned pause_ms = 1;
	     (status = kernel_delete_module(name, flags)) == -EAGAIN && wait_ms;
	     pause_ms = pause_ms < LONGEST_PAUSE_MS / 2 ? pause_ms * 2 : LONGEST_PAUSE_MS) {
		unsigned now_ms = pause_ms < wait_ms ? pause_ms : wait_ms;
		const struct timespec pause = { .tv_nsec = (long)now_ms * 1000000 };

		nanosleep(&pause, NULL);
		wait_ms -= now_ms;
	}
	return status;
}

int delete_step(struct actor *actor, const struct modrig_step *step, bool tolerated,
		struct modrig_error *err)
{
	struct modrig_event event = { MODRIG_EVENT_FAILED, step->name, step, err, tolerated };
	/* Before Linux 3.13 the call would block without O_NONBLOCK. */
	unsigned flags = O_NONBLOCK;
	int status = 0;

	if (actor_has(actor, MODRIG_FORCE_DELETE) && !tolerated)
		flags |= O_TRUNC;
	actor_tell(actor, MODRIG_EVENT_START, step);
	if (actor_has(actor, MODRIG_DRY_RUN)) {
		status = 0;
	} else if (step->action == MODRIG_ACTION_REMOVE) {
		status = actor_run_command(actor, step, err);
	} else {
		status =
			delete_patiently(step->name, flags, tolerated ? 0 : actor->options.wait_ms);
		/* For modprobe, which may not have been able to look first, gone is gone. */
		if (status == -ENOENT && actor_has(actor, MODRIG_REMOVE) &&
		    !actor_has(actor, MODRIG_FIRST_TIME))
			status = 0;
		if (status < 0)
			error_set(err, -status, "%s", strerror(-status));
	}
	if (status == 0) {
		actor_tell(actor, MODRIG_EVENT_DONE, step);
		return 0;
	}
	error_set(err, -status, "could not remove module %s: %s", step->name, err->message);
	return actor_fail(actor, event, step->action == MODRIG_ACTION_DELETE ? explain : NULL,
			  NULL);
}

/* Finds the reasons for which the kernel would refuse, as they make for a better message. */
static int check_unloadable(struct modrig_tree *tree, const char *name, struct arena *arena,
			    struct modrig_error *err)
{
	struct modrig_module known = { .name = name };
	struct modrig_loaded module;
	struct text holders = { 0 };

	if (running_module(name, arena, &module, NULL) < 0)
		return 0;
	if (module.state == MODRIG_STATE_ABSENT) {
		if (tree_describe(tree, &known, arena, NULL, NULL) == 0 && known.builtin)
			return fail(err, ENOENT, "Module %s is builtin.", name);
		return fail(err, ENOENT, "Module %s is not currently loaded", name);
	}
	if (module.references <= 0 && !module.holders.count)
		return 0;
	for (size_t i = 0; i < module.holders.count; i++)
		text_add_word(&holders, " ", module.holders.items[i]);
	error_set(err, EAGAIN, "Module %s is in use%s%s", name, holders.size ? " by: " : "",
		  text_string(&holders));
	text_release(&holders);
	return -EAGAIN;
}

int modrig_delete(struct modrig_tree *tree, const char *name,
		  const struct modrig_load_options *options, struct modrig_error *err)
{
	struct modrig_step step = { .action = MODRIG_ACTION_DELETE, .parameters = "" };
	struct arena arena = { 0 };
	struct modrig_error problem = { 0 };
	struct actor actor;
	int status = actor_start(&actor, tree, options, err);

	if (status < 0)
		return status;
	step.name = name_of_module(&arena, name);
	if (!step.name) {
		step.name = name;
		status = fail_memory(&problem);
	} else if (!actor_has(&actor, MODRIG_FORCE_DELETE | MODRIG_IGNORE_LOADED)) {
		status = check_unloadable(tree, step.name, &arena, &problem);
	}
	if (status == 0 || (status == -EAGAIN && actor.options.wait_ms))
		status = delete_step(&actor, &step, false, &problem);
	else
		delete_refuse(&actor, &step, &problem);
	arena_release(&arena);
	actor_end(&actor);
	return status < 0 ? fail_with(err, &problem) : 0;
}
