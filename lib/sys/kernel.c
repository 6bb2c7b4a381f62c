#include "sys/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int result_of(long result)
{
	return result < 0 ? -errno : (int)result;
}

int kernel_finit_module(int fd, const char *parameters, unsigned flags)
{
#ifdef SYS_finit_module
	return result_of(syscall(SYS_finit_module, fd, parameters, flags));
#else
	return -ENOSYS;
#endif
}

int kernel_init_module(const void *image, size_t size, const char *parameters)
{
	return result_of(syscall(SYS_init_module, image, size, parameters));
}

int kernel_delete_module(const char *name, unsigned flags)
{
	return result_of(syscall(SYS_delete_module, name, flags));
}

int kernel_open(const char *path, int flags)
{
	return result_of(open(path, flags | O_CLOEXEC));
}

int kernel_identity(struct utsname *out)
{
	return result_of(uname(out));
}
