#include "boot/verdict.h"

#include "base/options.h"

int verdict_options(struct modrig_load_options *options, const struct modrig_load_options *given,
		    struct modrig_error *err)
{
	int status = options_copy(options, sizeof(*options), given, err);

	options->flags &= ~(unsigned)(MODRIG_REMOVE | MODRIG_ALLOW_PATHS | MODRIG_FIRST_TIME);
	options->flags |= MODRIG_KEEP_GOING | MODRIG_USE_BLACKLIST;
	return status;
}

static bool is_routine(const struct verdict *verdict, const struct modrig_event *event)
{
	int code = event->error->code;

	if (event->step && event->step->problem)
		return event->step->problem->code == EPERM; /* A mask did its work. */
	/* An alias often matches more hardware than its driver supports, above all for CPUs. */
	return verdict->drivers_may_decline &&
	       (code == ENODEV || code == ENXIO ||
		(code == EOPNOTSUPP && event->kind == MODRIG_EVENT_FAILED));
}

static void review(void *data, struct modrig_event *event)
{
	struct verdict *verdict = data;

	event->tolerated |= is_routine(verdict, event);
	if (!event->tolerated && !verdict->first_failure.code)
		verdict->first_failure = *event->error;
}

void verdict_watch(struct verdict *verdict, struct run *run)
{
	run->actor.review = review;
	run->actor.review_data = verdict;
}

int verdict_status(const struct verdict *verdict, struct modrig_error *err)
{
	return verdict->first_failure.code ? fail_with(err, &verdict->first_failure) : 0;
}
