#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(3, 0)
static void send(const struct reporter *reporter, struct modrig_finding finding, const char *format,
		 va_list arguments)
{
	char message[2048];

	if (!reporter || !reporter->receive)
		return;
	vsnprintf(message, sizeof(message), format, arguments);
	finding.message = message;
	reporter->receive(reporter->data, &finding);
}

void report(const struct reporter *reporter, struct modrig_finding finding, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	send(reporter, finding, format, arguments);
	va_end(arguments);
}

void report_warning(const struct reporter *reporter, const char *kind, struct modrig_origin origin,
		    const char *format, ...)
{
	struct modrig_finding finding = { .level = MODRIG_LEVEL_WARNING,
					  .kind = kind,
					  .origin = origin };
	va_list arguments;

	va_start(arguments, format);
	send(reporter, finding, format, arguments);
	va_end(arguments);
}
