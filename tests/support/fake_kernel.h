/*
 * A kernel for tests, linked in place of lib/sys/kernel.c. All its state is in the directory that
 * $FAKE_KERNEL names, so threads and processes share it. An empty directory is a fresh kernel.
 *
 * It writes
 *   calls              "finit NAME FLAGS [PARAMETERS]", "init NAME 0 [...]" and "delete NAME FLAGS"
 *   loaded             the modules' names, oldest first
 *   sys/module/NAME/   initstate, refcnt, coresize, holders/ and parameters/; a test may edit them
 *   dev/kmsg           why it refused, in the real kernel's format
 *   syslog             what the tools sent there
 *   symbols/SYMBOL     "OWNER [CRC]". Imports that start with "kernel_" need no such file
 *
 * A test may write
 *   proc/..., sys/...  any file, such as proc/cmdline. Without proc/modules, that file is made from
 *                      the state on each read. A load heeds sys/module/compression and
 *                      sys/module/module/parameters/sig_enforce
 *   release, machine   for uname; TEST_RELEASE and x86_64 by default
 *   no-finit, no-proc, no-sys, no-privilege, any-symbol    switches, which need only exist
 *   no-waiting         the same: like an old kernel, give EEXIST while a module is "coming"
 *   script/NAME.load, script/NAME.unload     an errno such as ENODEV, which that call then gives
 *   script/NAME.init   a shell script that runs as the init function, while NAME is "coming"
 */
#pragma once

#include "base/list.h"
#include "tests/support/module.h"

#define FAKE_KERNEL_VARIABLE "FAKE_KERNEL"

/* The rest is for the fake's own files. */

/* One call's memory and its hold on the state. */
struct fake {
	struct arena arena;
	int lock;
};

void fake_lock(struct fake *fake);
void fake_unlock(struct fake *fake);

/* Unlocks and releases @fake, and gives @result. */
int fake_leave(struct fake *fake, int result);

/* The full path of a file of the state, from its parts. */
#define fake_path(fake, ...) arena_join(&(fake)->arena, fake_directory(), "/", __VA_ARGS__)
#define fake_attribute(fake, module, ...) fake_path(fake, "sys/module/", module, "/", __VA_ARGS__)
const char *fake_directory(void);

/* A file's first line. */
const char *fake_line(struct fake *fake, const char *path, const char *otherwise);

/* Replaces a file with one line, so that a reader never sees half of it. */
void fake_set(struct fake *fake, const char *path, const char *line);

void fake_log(struct fake *fake, const char *format, ...) PRINTF_LIKE(2, 3);

/* The negative errno in script/@module@suffix, or 0. */
int fake_scripted(struct fake *fake, const char *module, const char *suffix);

void fake_add_reference(struct fake *fake, const char *module, int change);

/* Removes every trace of a module. */
void fake_forget(struct fake *fake, const char *module);

/* Applies a parameter string as the kernel does, given the module's .modinfo. */
int fake_set_parameters(struct fake *fake, const char *module, struct bytes modinfo,
			const char *parameters);
