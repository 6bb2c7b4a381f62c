/* Why a module could not be unloaded. */
#include "check/diagnose.h"
#include "check/inquiry.h"
#include "sys/running.h"

void diagnose_delete(struct modrig_tree *tree, const char *name, int code)
{
	struct arena arena = { 0 };
	struct inquiry inquiry = inquiry_after_failure(tree, &arena, name);
	struct modrig_loaded module;

	if (code == EAGAIN && running_module(name, &arena, &module, NULL) == 0 &&
	    module.holders.count)
		tell(&inquiry, "held", "unload those first", "%s is needed by %s", name,
		     inquiry_join(&inquiry, module.holders.items, module.holders.count));
	arena_release(&arena);
}
