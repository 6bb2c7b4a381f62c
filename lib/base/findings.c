#include "base/findings.h"

void findings_keep(void *findings, const struct modrig_finding *finding)
{
	struct findings *kept = findings;
	struct arena *arena = kept->arena;
	struct modrig_finding *copy = arena_new(arena, struct modrig_finding);

	if (!list_add(arena, &kept->all, copy))
		return;
	*copy = *finding;
	copy->origin.file = arena_strdup(arena, finding->origin.file);
	copy->module = arena_strdup(arena, finding->module);
	copy->message = arena_strdup(arena, finding->message);
	copy->advice = arena_strdup(arena, finding->advice);
}
