#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct modrig_error *err, int code, const char *format, ...)
{
	if (!err)
		return;

	/* An argument may be the message that is being replaced. */
	char message[sizeof(err->message)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	memcpy(err->message, message, strlen(message) + 1);
	err->code = code;
}

int error_set_system(struct modrig_error *err, int code, const char *subject)
{
	/* A long path gives way, so that the cause is never cut off. */
	error_set(err, code, "%.900s: %s", subject, strerror(code));
	return code;
}
