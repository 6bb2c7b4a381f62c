/*
 * The linker sends the tools' flock() here. $FLOCK_ERRNO makes it fail with that number, but not
 * for a directory, which is what the fake kernel locks.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

int __real_flock(int fd, int operation);
int __wrap_flock(int fd, int operation);

int __wrap_flock(int fd, int operation)
{
	const char *code = getenv("FLOCK_ERRNO");
	struct stat about;

	if (!code || (fstat(fd, &about) == 0 && S_ISDIR(about.st_mode)))
		return __real_flock(fd, operation);
	errno = (int)strtol(code, NULL, 10);
	return -1;
}
