/* The linker sends the tools' syslog() here: to the file "syslog" beside the fake kernel's state.
 */
#include <stdarg.h>
#include <stdio.h>

#include "tests/support/fake_kernel.h"

void __wrap_syslog(int priority, const char *format, ...) PRINTF_LIKE(2, 3);
void __wrap___syslog_chk(int priority, int fortify_level, const char *format, ...)
	PRINTF_LIKE(3, 4);

PRINTF_LIKE(2, 0) static void record(int priority, const char *format, va_list arguments)
{
	struct fake fake = { 0 };
	char message[4096];

	vsnprintf(message, sizeof(message), format, arguments);
	append_file(fake_path(&fake, "syslog"),
		    arena_printf(&fake.arena, "<%d>%s\n", priority, message));
	arena_release(&fake.arena);
}

void __wrap_syslog(int priority, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	record(priority, format, arguments);
	va_end(arguments);
}

void __wrap___syslog_chk(int priority, int fortify_level, const char *format, ...)
{
	va_list arguments;

	(void)fortify_level;
	va_start(arguments, format);
	record(priority, format, arguments);
	va_end(arguments);
}
