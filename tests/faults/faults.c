/*
 * Linked into the tools to make one call fail. Each allocation, in any library, and each of our
 * calls that opens, reads, writes, syncs or renames has a number, from 1.
 *
 *   FAULT=N       fails call N; the status is FAULT_NOT_REACHED if there were fewer
 *   FAULT=short   interrupts every other read and write, and cuts the rest short
 *
 * The status is FAULT_LEAK if memory is still allocated at the end. This needs glibc.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sys/kernel.h"

#define FAULT_NOT_REACHED 97
#define FAULT_LEAK 98

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses): others' names. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);
void __libc_freeres(void);

static long wanted;
static bool transfers_are_short;
static atomic_long calls;
static atomic_long blocks;
static _Thread_local int kernel_depth; /* The fake kernel's own calls do not count. */

__attribute__((constructor)) static void begin(void)
{
	const char *fault = getenv("FAULT");

	wanted = fault ? strtol(fault, NULL, 10) : 0;
	transfers_are_short = fault && strcmp(fault, "short") == 0;
}

__attribute__((destructor)) static void end(void)
{
	if (calls < wanted)
		_exit(FAULT_NOT_REACHED);
	__libc_freeres();
	if (blocks)
		_exit(FAULT_LEAK);
}

static bool fails(int code)
{
	if (kernel_depth || ++calls != wanted)
		return false;
	errno = code;
	return true;
}

static bool transfer_fails(size_t *size, int code)
{
	static _Thread_local bool interrupted;

	if (!transfers_are_short || kernel_depth)
		return fails(code);
	*size = *size / 2 + *size % 2;
	errno = EINTR;
	interrupted = !interrupted;
	return interrupted;
}

static void *counted(void *block)
{
	blocks += block != NULL;
	return block;
}

/* The C library and the codecs must see these. */
#define EXPORTED __attribute__((visibility("default")))

EXPORTED void *malloc(size_t size)
{
	return fails(ENOMEM) ? NULL : counted(__libc_malloc(size));
}

EXPORTED void *calloc(size_t count, size_t size)
{
	return fails(ENOMEM) ? NULL : counted(__libc_calloc(count, size));
}

EXPORTED void *realloc(void *block, size_t size)
{
	if (!block)
		return malloc(size);
	return fails(ENOMEM) ? NULL : __libc_realloc(block, size);
}

EXPORTED void free(void *block)
{
	blocks -= block != NULL;
	__libc_free(block);
}

/* The linker's --wrap sends our calls of NAME to __wrap_NAME. */
#define WRAP(type, name, parameters)   \
	type __real_##name parameters; \
	type __wrap_##name parameters; \
	type __wrap_##name parameters

#define FAILING(type, name, parameters, arguments, condition, failure)    \
	WRAP(type, name, parameters)                                      \
	{                                                                 \
		return (condition) ? (failure) : __real_##name arguments; \
	}

#define KERNEL(name, parameters, arguments)           \
	WRAP(int, name, parameters)                   \
	{                                             \
		kernel_depth++;                       \
		int result = __real_##name arguments; \
		kernel_depth--;                       \
		return result;                        \
	}

WRAP(int, openat, (int directory, const char *path, int flags, ...))
{
	va_list rest;

	va_start(rest, flags);
	mode_t mode =
		flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
	va_end(rest);
	return fails(EIO) ? -1 : __real_openat(directory, path, flags, mode);
}

WRAP(int, open, (const char *path, int flags, ...))
{
	va_list rest;

	va_start(rest, flags);
	mode_t mode =
		flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
	va_end(rest);
	return __wrap_openat(AT_FDCWD, path, flags, mode);
}

FAILING(ssize_t, read, (int fd, void *to, size_t size), (fd, to, size), transfer_fails(&size, EIO),
	-1)
FAILING(ssize_t, pread, (int fd, void *to, size_t size, off_t at), (fd, to, size, at),
	transfer_fails(&size, EIO), -1)
FAILING(ssize_t, write, (int fd, const void *from, size_t size), (fd, from, size),
	transfer_fails(&size, ENOSPC), -1)
/* Only for getdents64. */
FAILING(long, syscall, (long number, long fd, void *to, size_t size), (number, fd, to, size),
	fails(EIO), -1)
FAILING(int, fsync, (int fd), (fd), fails(EIO), -1)
FAILING(int, fdatasync, (int fd), (fd), fails(EIO), -1)
FAILING(int, rename, (const char *from, const char *to), (from, to), fails(EIO), -1)
FAILING(int, renameat, (int in, const char *from, int out, const char *to), (in, from, out, to),
	fails(EIO), -1)

KERNEL(kernel_finit_module, (int fd, const char *parameters, unsigned flags),
       (fd, parameters, flags))
KERNEL(kernel_init_module, (const void *image, size_t size, const char *parameters),
       (image, size, parameters))
KERNEL(kernel_delete_module, (const char *name, unsigned flags), (name, flags))
KERNEL(kernel_open, (const char *path, int flags), (path, flags))
KERNEL(kernel_identity, (struct utsname * out), (out))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */
