#include "load/actor.h"

#include "base/options.h"

int actor_start(struct actor *actor, struct modrig_tree *tree,
		const struct modrig_load_options *options, struct modrig_error *err)
{
	int status = options_copy(&actor->options, sizeof(actor->options), options, err);

	actor->tree = tree;
	actor->review = NULL;
	if (status == 0)
		pthread_mutex_init(&actor->speaking, NULL);
	return status;
}

void actor_end(struct actor *actor)
{
	pthread_mutex_destroy(&actor->speaking);
}

void actor_tell(struct actor *actor, enum modrig_event_kind kind, const struct modrig_step *step)
{
	const struct modrig_event event = { .kind = kind, .name = step->name, .step = step };

	pthread_mutex_lock(&actor->speaking);
	if (actor->options.event)
		actor->options.event(actor->options.data, &event);
	pthread_mutex_unlock(&actor->speaking);
}

int actor_fail(struct actor *actor, struct modrig_event event,
	       void (*explain)(struct modrig_tree *tree, const struct modrig_event *event,
			       const void *data),
	       const void *data)
{
	if (event.step)
		event.name = event.step->name;
	pthread_mutex_lock(&actor->speaking);
	if (actor->review)
		actor->review(actor->review_data, &event);
	if (actor->options.event)
		actor->options.event(actor->options.data, &event);
	if (explain && !event.tolerated && actor_explains(actor))
		explain(actor->tree, &event, data);
	pthread_mutex_unlock(&actor->speaking);
	return error_result(event.error->code);
}
