/* Judging a run that nobody attends: it goes on to its end, and some refusals are routine. */
#pragma once

#include "load/run.h"

struct verdict {
	bool drivers_may_decline;
	struct modrig_error first_failure; /* Its code is 0 if there was none. */
};

/* Copies a caller's options, and sets the flags that such a run needs. */
int verdict_options(struct modrig_load_options *options, const struct modrig_load_options *given,
		    struct modrig_error *err);

/* Lets @verdict see the failures of @run, and mark the routine ones as tolerated. */
void verdict_watch(struct verdict *verdict, struct run *run);

/* 0, or the first failure that was not tolerated. */
int verdict_status(const struct verdict *verdict, struct modrig_error *err);
