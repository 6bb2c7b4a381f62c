/* Loading one step's file, and saying what came of it. */
#pragma once

#include "load/actor.h"

struct insertion {
	const struct modrig_step *step;
	/* The requested module that a failure is told of; NULL to name the file, as insmod does. */
	const char *goal;
	bool tolerated;
	bool must_be_new; /* Finding it loaded is a failure. */
};

/* Sends the failure, if any, as an event. @err is not NULL. */
int insert_step(struct actor *actor, const struct insertion *insertion, struct modrig_error *err);

/* Puts modprobe's first words before the cause in @err, and sends it as an event of @kind. */
int insert_refuse(struct actor *actor, const struct insertion *insertion,
		  enum modrig_event_kind kind, struct modrig_error *err);
