/*
 * The unit tests are one Check program, with a suite for each file. A test registers itself, and
 * runs in a process of its own, in an empty directory whose "kernel" holds a fresh fake kernel.
 */
#pragma once

#include <check.h>

#undef fail /* An old name in Check, which the library uses for its own macro. */

#include "base/str.h"
#include "tests/support/fake_kernel.h"

/* TEST(name) { ... } */
#define TEST(name) TEST_TIMES(name, 1)

/* TEST_EACH(name, rows) { ... rows[_i] ... } */
#define TEST_EACH(name, rows) TEST_TIMES(name, COUNT_OF(rows))

#define TEST_TIMES(name, count)                                                  \
	static void name##_body(int _i);                                         \
	START_TEST(name)                                                         \
	{                                                                        \
		name##_body(_i);                                                 \
	}                                                                        \
	END_TEST                                                                 \
	__attribute__((constructor)) static void name##_register(void)           \
	{                                                                        \
		tcase_add_loop_test(unit_case(__FILE__), name, 0, (int)(count)); \
	}                                                                        \
	static void name##_body(int _i __attribute__((unused)))

TCase *unit_case(const char *file);

/* Both start empty in each test, and are released after it. */
extern struct arena *const test_arena;
extern struct modrig_error test_error;

/* @call was given &test_error. */
#define assert_ok(call)                                                                      \
	do {                                                                                 \
		int got_ = (call);                                                           \
		ck_assert_msg(got_ == 0, "%s gave %d: %s", #call, got_, test_error.message); \
	} while (0)

#define assert_fails(call, code, message_part)                     \
	do {                                                       \
		ck_assert_int_eq(call, -(code));                   \
		assert_contains(test_error.message, message_part); \
	} while (0)

#define assert_contains(text, part) \
	ck_assert_msg(strstr(text, part), "'%s' is not in '%s'", part, text)

/* A file's contents, or "" if there is none. */
const char *contents_of(const char *path);

#define TEST_MODULES "root/lib/modules/" TEST_RELEASE
#define TEST_CONFIG "root/etc/modprobe.d"

/*
 * Opens TEST_MODULES on the fake kernel, with @config as its modprobe configuration. The tree is
 * closed after the test, or by the next call.
 */
struct modrig_tree *test_tree(const char *config);

/* A modrig_report_fn, and what it has received: "kind: file:line: message" on each line. */
void test_report(void *unused, const struct modrig_finding *finding);
const char *test_findings(void);
