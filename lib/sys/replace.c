#include "sys/replace.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/str.h"
#include "sys/file.h"

/* A private file, because any user could lock the directory itself and stall root for ever. */
#define LOCK_NAME ".modrig-lock"
#define TEMPORARY_SUFFIX ".new"

struct temporary_name {
	char text[NAME_MAX + 1];
};

/* Hidden, so that scripts that copy modules.* never take one. */
static struct temporary_name temporary_name(const struct replacement *set,
					    const struct replacement_file *file)
{
	struct temporary_name name;

	/* A precision of 0 prints nothing for 0. */
	snprintf(name.text, sizeof(name.text), ".%s" TEMPORARY_SUFFIX "%.0u", file->name,
		 set->writer);
	return name;
}

static int cannot(const char *verb, const struct replacement *set, const char *name, int code,
		  struct modrig_error *err)
{
	return fail(err, code, "cannot %s %s/%s: %s", verb, set->directory, name, strerror(code));
}

/* Returns 0, an errno, or ENOENT if the holder before us has removed the file that we locked. */
static int lock_file(const struct replacement *set, int fd)
{
	struct stat held;
	struct stat named;

	while (flock(fd, LOCK_EX | (set->expendable ? LOCK_NB : 0)) < 0) {
		if (errno != EINTR)
			return errno;
	}
	if (fstat(fd, &held) < 0 || fstatat(set->directory_fd, LOCK_NAME, &named, 0) < 0)
		return errno;
	return held.st_ino == named.st_ino ? 0 : ENOENT;
}

static bool must_do_without_lock(const struct replacement *set, int code)
{
	/* Another user's run was killed here, or is at work. */
	if (set->lock_fd < 0)
		return code == EACCES && faccessat(set->directory_fd, LOCK_NAME, F_OK, 0) == 0;
	/* As on an NFS root without lockd, or under a kernel built without file locking. */
	return code == ENOLCK || code == ENOSYS || code == EOPNOTSUPP;
}

static int take_lock(struct replacement *set, struct modrig_error *err)
{
	int code;

	do {
		set->lock_fd = openat(set->directory_fd, LOCK_NAME,
				      O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
		code = set->lock_fd < 0 ? errno : lock_file(set, set->lock_fd);
		if (must_do_without_lock(set, code)) {
			set->writer = (unsigned)getpid();
			return 0;
		}
		if (set->lock_fd < 0)
			return cannot("create", set, LOCK_NAME, code, err);
		if (code)
			close(set->lock_fd);
	} while (code == ENOENT);
	return code ? cannot("lock", set, LOCK_NAME, code, err) : 0;
}

/* Whether @name is a temporary file of a writer that has gone. */
static bool is_abandoned(const struct replacement *set, const char *name)
{
	for (size_t i = 0; name[0] == '.' && i < set->count; i++) {
		const char *rest = str_after(name + 1, set->files[i].name);
		const char *number = rest ? str_after(rest, TEMPORARY_SUFFIX) : NULL;

		if (!number || number[strspn(number, "0123456789")])
			continue;

		unsigned writer = (unsigned)strtoul(number, NULL, 10);

		return writer == set->writer || (writer && writer <= INT_MAX &&
						 kill((pid_t)writer, 0) < 0 && errno == ESRCH);
	}
	return false;
}

static void remove_abandoned(const struct replacement *set)
{
	struct directory_stream stream = { .fd = set->directory_fd };
	uint8_t type;

	for (const char *name; (name = directory_next(&stream, &type));) {
		if (is_abandoned(set, name))
			unlinkat(set->directory_fd, name, 0);
	}
}

int replacement_begin(struct replacement *set, struct modrig_error *err)
{
	set->directory_fd = open(set->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (set->directory_fd < 0)
		return fail_errno(err, set->directory);

	int status = take_lock(set, err);

	if (status < 0) {
		close(set->directory_fd);
		return status;
	}
	set->has_begun = true;
	for (size_t i = 0; i < set->count; i++)
		set->files[i].fd = -1;
	remove_abandoned(set);
	return 0;
}

int replacement_write(struct replacement *set, size_t index, const void *data, size_t size,
		      struct modrig_error *err)
{
	struct replacement_file *file = &set->files[index];

	if (file->fd < 0) {
		file->fd = openat(set->directory_fd, temporary_name(set, file).text,
				  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, set->mode);
		if (file->fd < 0)
			return cannot("create", set, file->name, errno, err);
		/* Whatever the umask. A file system without modes may refuse, which is harmless. */
		fchmod(file->fd, set->mode);
	}

	int status = file_write_all(file->fd, file->name, data, size, NULL);

	if (status < 0)
		return cannot("write", set, file->name, -status, err);
	/* Only a hint: the disk works while we do, and one journal commit then serves all files. */
	if (!set->expendable)
		sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
	return 0;
}

/* EINVAL says that this file system has nothing to sync. */
static bool sync_file(const struct replacement *set, int fd)
{
	return set->expendable || fsync(fd) == 0 || errno == EINVAL;
}

static void prepare(void *data, size_t index, unsigned thread)
{
	const struct replacement *set = data;
	struct replacement_file *file = &set->files[index];

	(void)thread;
	file->sync_error = sync_file(set, file->fd) ? 0 : errno;
	/* Freeing an old file is slow. Holding it open keeps that out of the run of renames. */
	file->old_fd = openat(set->directory_fd, file->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
}

static void let_go(void *data, size_t index, unsigned thread)
{
	const struct replacement *set = data;

	(void)thread;
	if (set->files[index].old_fd >= 0)
		close(set->files[index].old_fd);
}

static int rename_all(struct replacement *set, struct modrig_error *err)
{
	for (size_t i = 0; i < set->count; i++) {
		if (set->files[i].sync_error)
			return cannot("write", set, set->files[i].name, set->files[i].sync_error,
				      err);
	}
	for (size_t i = 0; i < set->count; i++) {
		struct replacement_file *file = &set->files[i];

		if (renameat(set->directory_fd, temporary_name(set, file).text, set->directory_fd,
			     file->name) < 0)
			return cannot("replace", set, file->name, errno, err);
		close(file->fd);
		file->fd = -1;
	}
	return sync_file(set, set->directory_fd) ? 0 : cannot("sync", set, "", errno, err);
}

int replacement_commit(struct replacement *set, unsigned threads, struct modrig_error *err)
{
	pool_run(set->count, threads, prepare, set);

	int status = rename_all(set, err);

	pool_run(set->count, threads, let_go, set);
	return status;
}

void replacement_end(struct replacement *set)
{
	if (!set->has_begun)
		return;
	for (size_t i = 0; i < set->count; i++) {
		if (set->files[i].fd >= 0) {
			close(set->files[i].fd);
			unlinkat(set->directory_fd, temporary_name(set, &set->files[i]).text, 0);
		}
	}
	if (set->lock_fd >= 0) {
		unlinkat(set->directory_fd, LOCK_NAME, 0);
		close(set->lock_fd);
	}
	close(set->directory_fd);
	set->has_begun = false;
}
