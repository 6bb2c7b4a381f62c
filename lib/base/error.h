/* Failures as data. Each macro records a message in @err, unless NULL, and gives -code. */
#pragma once

#include <errno.h>

#include "modrig.h"

#define PRINTF_LIKE(format, first) __attribute__((__format__(__printf__, format, first)))

void error_set(struct modrig_error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Records "@subject: " and the text for @code, which it returns. */
int error_set_system(struct modrig_error *err, int code, const char *subject);

/* Lets compilers and analysers see that a failure is never 0. */
static inline int error_result(int code)
{
	return code > 0 ? -code : -EIO;
}

#define fail(err, code, ...) (error_set(err, code, __VA_ARGS__), error_result(code))
#define fail_system(err, code, subject) error_result(error_set_system(err, code, subject))
#define fail_errno(err, subject) fail_system(err, errno, subject)
#define fail_memory(err) fail(err, ENOMEM, "out of memory")

/* Hands on a failure that was first kept aside. */
static inline int fail_with(struct modrig_error *err, const struct modrig_error *cause)
{
	if (err && err != cause)
		*err = *cause;
	return error_result(cause->code);
}
