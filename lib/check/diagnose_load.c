/* Why the kernel refused to load a module. */
#include "check/diagnose.h"
#include "check/inquiry.h"
#include "sys/kernel_log.h"

void diagnose_load(struct modrig_tree *tree, const struct load_attempt *attempt)
{
	struct arena arena = { 0 };
	struct inquiry inquiry = inquiry_after_failure(tree, &arena, attempt->step->name);
	struct list lines = { 0 };

	kernel_log_read(attempt->log, &arena, &lines);
	LIST_EACH(const char *, line, &lines)
		tell(&inquiry, "kernel-log", NULL, "the kernel logged meanwhile: %s", line);
	arena_release(&arena);
}
