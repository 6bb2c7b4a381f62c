/* What loading and removing have in common: options, events and commands. */
#pragma once

#include "tree/tree.h"

struct actor {
	struct modrig_tree *tree;
	struct modrig_load_options options;
	/* Held while an event and the findings that explain it are sent. */
	pthread_mutex_t speaking;
	/* Sees each failure before it is sent, with @speaking held, and may change it. Or NULL. */
	void (*review)(void *data, struct modrig_event *event);
	void *review_data;
};

int actor_start(struct actor *actor, struct modrig_tree *tree,
		const struct modrig_load_options *options, struct modrig_error *err);
void actor_end(struct actor *actor);

static inline bool actor_has(const struct actor *actor, unsigned flag)
{
	return actor->options.flags & flag;
}

/* Whether anyone listens for findings. */
static inline bool actor_explains(const struct actor *actor)
{
	return actor->tree->reporter.receive;
}

/* Sends MODRIG_EVENT_START or MODRIG_EVENT_DONE. */
void actor_tell(struct actor *actor, enum modrig_event_kind kind, const struct modrig_step *step);

/* Sends a failure, then calls @explain if there is one and anyone listens. Returns the errno. */
int actor_fail(struct actor *actor, struct modrig_event event,
	       void (*explain)(struct modrig_tree *tree, const struct modrig_event *event,
			       const void *data),
	       const void *data);

/* Runs @step's install or remove command. @err says how it ended, without naming the module. */
int actor_run_command(const struct actor *actor, const struct modrig_step *step,
		      struct modrig_error *err);
