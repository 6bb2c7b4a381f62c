/* Findings kept for a result, instead of being passed on. */
#pragma once

#include "base/list.h"
#include "base/report.h"

struct findings {
	struct arena *arena;
	struct list all; /* Of struct modrig_finding, with their text copied. */
};

/* A modrig_report_fn for a struct findings. Only memory can fail, which its arena records. */
void findings_keep(void *findings, const struct modrig_finding *finding);
