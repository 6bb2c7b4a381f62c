/*
 * The one seam to the running kernel. Tests link a fake in place of kernel.c, so nothing can
 * redirect an installed tool. Each call returns 0 or a descriptor, or a negative errno.
 */
#pragma once

#include <stddef.h>
#include <sys/utsname.h>

/* Flags of finit_module, spelled out because older kernel headers lack them. */
enum {
	KERNEL_IGNORE_MODVERSIONS = 1,
	KERNEL_IGNORE_VERMAGIC = 2,
	KERNEL_COMPRESSED_FILE = 4,
};

int kernel_finit_module(int fd, const char *parameters, unsigned flags);
int kernel_init_module(const void *image, size_t size, const char *parameters);
int kernel_delete_module(const char *name, unsigned flags);

/* Opens an absolute path under /proc or /sys, or /dev/kmsg; adds O_CLOEXEC. */
int kernel_open(const char *path, int flags);

int kernel_identity(struct utsname *out);
