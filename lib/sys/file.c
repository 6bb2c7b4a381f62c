#include "sys/file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/syscall.h>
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

const char *directory_next(struct directory_stream *stream, uint8_t *type)
{
	/* The kernel's struct linux_dirent64, which is the same on every architecture. */
	enum {
		LENGTH_AT = 16,
		TYPE_AT = 18,
		NAME_AT = 19
	};

	for (;;) {
		if (stream->at == stream->size) {
			long got = syscall(SYS_getdents64, stream->fd, stream->buffer,
					   sizeof(stream->buffer));

			/* ENOENT says that the directory has been removed. */
			stream->error = got < 0 && errno != ENOENT ? errno : 0;
			if (got <= 0)
				return NULL;
			stream->at = 0;
			stream->size = (size_t)got;
		}

		const uint8_t *entry = stream->buffer + stream->at;
		const char *name = (const char *)entry + NAME_AT;

		stream->at += load_u16(entry + LENGTH_AT, HOST_BIG_ENDIAN);
		*type = entry[TYPE_AT];
		if (!str_equal(name, ".") && !str_equal(name, ".."))
			return name;
	}
}

int directory_read(int fd, const char *name, struct arena *arena, struct list *names,
		   struct modrig_error *err)
{
	struct directory_stream stream = { .fd = fd };
	const char *found;
	uint8_t type;

	while ((found = directory_next(&stream, &type)) &&
	       list_add(arena, names, arena_strdup(arena, found)))
		continue;
	close(fd);
	if (found)
		return fail_memory(err);
	return stream.error ? fail_system(err, stream.error, name) : 0;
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
