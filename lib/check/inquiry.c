#include "check/inquiry.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/str.h"
#include "base/text.h"
#include "sys/kernel.h"
#include "sys/running.h"

#define MOST_LISTED 12
#define MESSAGE_BYTES 2048

void tell(struct inquiry *inquiry, const char *kind, const char *advice, const char *format, ...)
{
	struct modrig_finding finding = {
		.level = inquiry->level, .kind = kind, .module = inquiry->module, .advice = advice
	};
	char message[MESSAGE_BYTES];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	inquiry->told++;
	report(inquiry->reporter, finding, "%s", message);
}

char *inquiry_read(struct inquiry *inquiry, const char *path)
{
	char *text;

	return running_read(path, inquiry->arena, &text, NULL) == 0 ? text : NULL;
}

bool is_running_kernel(const struct modrig_tree *tree)
{
	struct utsname identity;

	return !tree->root && kernel_identity(&identity) == 0 &&
	       str_equal(identity.release, tree->release);
}

const char *inquiry_join(struct inquiry *inquiry, const char *const *items, size_t count)
{
	struct text text = { 0 };

	for (size_t i = 0; i < count && i < MOST_LISTED; i++)
		text_add_word(&text, ", ", items[i]);
	if (count > MOST_LISTED)
		text_printf(&text, " and %zu more", count - MOST_LISTED);

	const char *joined = text_finish(&text, inquiry->arena);

	return joined ? joined : "";
}
