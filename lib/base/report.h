/* Findings for the caller's receiver. */
#pragma once

#include "base/error.h"

struct reporter {
	modrig_report_fn receive; /* NULL when nobody listens: skip any work done only to report. */
	void *data;
};

/* Sends @finding with its message formatted. */
void report(const struct reporter *reporter, struct modrig_finding finding, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* The common case: a warning of @kind about the text at @origin. */
void report_warning(const struct reporter *reporter, const char *kind, struct modrig_origin origin,
		    const char *format, ...) PRINTF_LIKE(4, 5);

#define NO_ORIGIN ((struct modrig_origin){ NULL, 0 })
