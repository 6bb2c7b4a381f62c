#include "tree/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "format/name.h"
#include "sys/file.h"

struct folder {
	const struct folder *parent;
	const char *path; /* Relative, with a slash at its end; empty for the top. */
	dev_t device;
	ino_t inode;
};

struct walk {
	const char *directory;
	int fd;
	const struct list *excluded_names;
	const struct reporter *reporter;
	struct arena *arena;
	struct list *paths;
	struct arena scratch;
	struct list folders; /* A queue, so that depth costs neither stack nor descriptors. */
	struct modrig_error *err;
};

static int skip_or_fail(struct walk *walk, const char *path, const char *name)
{
	int code = errno;

	if (!file_is_absent(-code) && code != ELOOP && code != EACCES)
		return fail(walk->err, code, "%s/%s%s: %s", walk->directory, path, name,
			    strerror(code));
	report_warning(walk->reporter, "unreadable-file", NO_ORIGIN, "ignoring %s/%s%s: %s",
		       walk->directory, path, name, strerror(code));
	return 0;
}

static bool is_skipped(const struct walk *walk, const char *name)
{
	return str_equal(name, ".") || str_equal(name, "..") || str_equal(name, "build") ||
	       str_equal(name, "source") ||
	       (walk->excluded_names && list_has_string(walk->excluded_names, name));
}

static void queue(struct walk *walk, const struct folder *parent, const char *path)
{
	struct folder *folder = path ? arena_new(&walk->scratch, struct folder) : NULL;

	if (list_add(&walk->scratch, &walk->folders, folder))
		*folder = (struct folder){ .parent = parent, .path = path };
}

static int take_entry(struct walk *walk, const struct folder *folder, int fd,
		      const struct dirent *entry)
{
	const char *name = entry->d_name;
	unsigned type = entry->d_type;
	struct stat about;

	if (is_skipped(walk, name))
		return 0;
	if (type == DT_LNK || type == DT_UNKNOWN) {
		if (fstatat(fd, name, &about, 0) < 0)
			return skip_or_fail(walk, folder->path, name);
		type = IFTODT(about.st_mode);
	}
	if (type == DT_DIR)
		queue(walk, folder, arena_join(&walk->scratch, folder->path, name, "/"));
	else if (type == DT_REG && name_suffix(name))
		list_add(walk->arena, walk->paths, arena_join(walk->arena, folder->path, name));
	if (walk->paths->count > LIMIT_MODULES || walk->folders.count > LIMIT_DIRECTORIES)
		return fail(walk->err, EFBIG,
			    "%s: over the limits of %u modules and %u directories", walk->directory,
			    LIMIT_MODULES, LIMIT_DIRECTORIES);
	return 0;
}

static bool is_own_ancestor(const struct folder *folder)
{
	for (const struct folder *above = folder->parent; above; above = above->parent) {
		if (above->inode == folder->inode && above->device == folder->device)
			return true;
	}
	return false;
}

static int read_folder(struct walk *walk, struct folder *folder, DIR *stream)
{
	struct stat about;
	int status = 0;

	if (fstat(dirfd(stream), &about) < 0)
		return skip_or_fail(walk, folder->path, "");
	folder->device = about.st_dev;
	folder->inode = about.st_ino;
	if (is_own_ancestor(folder))
		return 0;
	while (status == 0) {
		errno = 0;

		const struct dirent *entry = readdir(stream);

		if (!entry)
			return errno ? skip_or_fail(walk, folder->path, "") : 0;
		status = take_entry(walk, folder, dirfd(stream), entry);
	}
	return status;
}

static int visit(struct walk *walk, struct folder *folder)
{
	int fd = openat(walk->fd, folder->parent ? folder->path : ".",
			O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	int status =
		stream ? read_folder(walk, folder, stream) : skip_or_fail(walk, folder->path, "");

	if (stream)
		closedir(stream);
	else if (fd >= 0)
		close(fd);
	return status;
}

int walk_modules(const char *directory, const struct list *excluded_names,
		 const struct reporter *reporter, struct arena *arena, struct list *relative_paths,
		 struct modrig_error *err)
{
	struct walk walk = {
		.directory = directory,
		.fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
		.excluded_names = excluded_names,
		.reporter = reporter,
		.arena = arena,
		.paths = relative_paths,
		.err = err,
	};
	int status = 0;

	if (walk.fd < 0)
		return fail_errno(err, directory);
	queue(&walk, NULL, "");
	for (size_t i = 0; i < walk.folders.count && status == 0; i++)
		status = visit(&walk, walk.folders.items[i]);
	if (status == 0 && (walk.scratch.failed || arena->failed))
		status = fail_memory(err);
	close(walk.fd);
	arena_release(&walk.scratch);
	list_sort_strings(relative_paths);
	return status;
}
