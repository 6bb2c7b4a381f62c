/* Unloading one module. */
#pragma once

#include "load/actor.h"

/* Asks the kernel, for as long as the options say, between the events. @err is not NULL. */
int delete_step(struct actor *actor, const struct modrig_step *step, bool tolerated,
		struct modrig_error *err);

/* Sends @err, about a module that is not to be unloaded, as an event. */
int delete_refuse(struct actor *actor, const struct modrig_step *step, struct modrig_error *err);
