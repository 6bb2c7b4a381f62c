#include "sys/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "base/text.h"

int file_open(int directory, const char *path, struct source *out, struct modrig_error *err)
{
	int fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat about;
	int status = 0;

	if (fd < 0)
		return fail_errno(err, path);
	if (fstat(fd, &about) < 0)
		status = fail_errno(err, path);
	else if (S_ISDIR(about.st_mode))
		status = fail_system(err, EISDIR, path);
	else if (!S_ISREG(about.st_mode))
		status = fail(err, EINVAL, "%s: not a regular file", path);
	else
		*out = source_of_file(path, fd, (uint64_t)about.st_size);
	if (status < 0)
		close(fd);
	return status;
}

int file_read_fd(int fd, const char *name, size_t limit, struct arena *arena, char **out,
		 size_t *size, struct modrig_error *err)
{
	struct text contents = { 0 };
	int status = 0;

	while (status == 0) {
		char *end = text_reserve(&contents, 2048);

		if (!end)
			break;

		ssize_t got = read(fd, end, contents.capacity - contents.size - 1);

		if (got == 0)
			break;
		if (got > 0)
			contents.size += (size_t)got;
		else if (errno != EINTR)
			status = fail_errno(err, name);
		if (contents.size > limit)
			status = fail(err, EFBIG, "%s: larger than the limit of %zu bytes", name,
				      limit);
	}
	if (status < 0) {
		text_release(&contents);
		return status;
	}

	size_t length = contents.size;
	char *copy = text_finish(&contents, arena);

	if (!copy)
		return fail_memory(err);
	*out = copy;
	if (size)
		*size = length;
	return 0;
}

int file_read(const char *path, struct arena *arena, char **out, size_t *size,
	      struct modrig_error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return fail_errno(err, path);

	int status = file_read_fd(fd, path, LIMIT_TEXT_BYTES, arena, out, size, err);

	close(fd);
	return status;
}

int file_write_all(int fd, const char *name, const void *data, size_t size,
		   struct modrig_error *err)
{
	for (size_t done = 0; done < size;) {
		ssize_t wrote = write(fd, (const char *)data + done, size - done);

		if (wrote > 0)
			done += (size_t)wrote;
		else if (wrote == 0)
			return fail_system(err, EIO, name);
		else if (errno != EINTR)
			return fail_errno(err, name);
	}
	return 0;
}

int directory_read(int fd, const char *name, struct arena *arena, struct list *names,
		   struct modrig_error *err)
{
	DIR *directory = fdopendir(fd);
	int status = 0;

	if (!directory) {
		status = fail_errno(err, name);
		close(fd);
		return status;
	}
	while (status == 0) {
		errno = 0;

		const struct dirent *entry = readdir(directory);

		if (!entry) {
			status = errno ? fail_errno(err, name) : 0;
			break;
		}
		if (str_equal(entry->d_name, ".") || str_equal(entry->d_name, ".."))
			continue;
		if (!list_add(arena, names, arena_strdup(arena, entry->d_name)))
			status = fail_memory(err);
	}
	closedir(directory);
	return status;
}

int directory_list(const char *path, struct arena *arena, struct list *names,
		   struct modrig_error *err)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return fail_errno(err, path);

	int status = directory_read(fd, path, arena, names, err);

	list_sort_strings(names);
	return status;
}

int directory_make(const char *path, unsigned mode, struct modrig_error *err)
{
	char part[PATH_MAX];
	size_t length = strlen(path);

	if (length >= sizeof(part))
		return fail_system(err, ENAMETOOLONG, path);
	for (size_t end = 1; end <= length; end++) {
		if (path[end] != '/' && path[end] != '\0')
			continue;
		*(char *)mempcpy(part, path, end) = '\0';
		if (mkdir(part, (mode_t)mode) < 0 && errno != EEXIST)
			return fail_errno(err, part);
	}
	return 0;
}
