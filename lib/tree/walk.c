/* Level by level: the folders of one depth are read in parallel, then taken in order. */
#include "tree/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/pool.h"
#include "base/str.h"
#include "format/name.h"
#include "sys/file.h"
#include "sys/path.h"

#define FOLDERS_PER_THREAD 8 /* Fewer would not repay starting one. */

struct entry {
	const char *name; /* Empty for the folder itself. */
	bool is_folder;
	int error; /* Why it cannot be used, or 0. */
};

struct folder {
	const struct folder *parent;
	const char *path; /* Relative, with a slash at its end; empty for the top. */
	dev_t device;
	ino_t inode;
	struct list entries;
};

struct walker {
	const struct walk *walk;
	int fd;
	struct arena scratch;
	struct arena *thread_arenas;
	struct list folders;
	size_t level_start;
};

static bool is_skipped(const struct walk *walk, const char *name)
{
	return str_equal(name, "build") || str_equal(name, "source") ||
	       (walk->excluded_names && list_has_string(walk->excluded_names, name));
}

static void add_entry(struct arena *arena, struct folder *folder, struct entry entry)
{
	struct entry *copy = arena_new(arena, struct entry);

	entry.name = arena_strdup(arena, entry.name);
	if (list_add(arena, &folder->entries, copy))
		*copy = entry;
}

static bool is_own_ancestor(const struct folder *folder)
{
	for (const struct folder *above = folder->parent; above; above = above->parent) {
		if (above->inode == folder->inode && above->device == folder->device)
			return true;
	}
	return false;
}

const char *walk_locate(const struct walk *walk, struct arena *arena, const char *path)
{
	return walk->root ? path_in_root_from(arena, walk->root, walk->directory, path) : path;
}

/* Describes what a link leads to. Like the next two functions, returns 0 or an errno. */
static int follow(const struct walker *walker, const struct folder *folder, const char *name,
		  struct arena *arena, struct stat *about)
{
	const char *path = walk_locate(walker->walk, arena, arena_join(arena, folder->path, name));

	if (!path)
		return ENOMEM;
	return fstatat(walker->fd, path, about, 0) < 0 ? errno : 0;
}

static int take_entry(const struct walker *walker, struct folder *folder, int fd, const char *name,
		      uint8_t type, struct arena *arena)
{
	const struct walk *walk = walker->walk;
	struct stat about = { .st_mode = (mode_t)DTTOIF(type) };
	int error;

	if ((type == DT_UNKNOWN || (walk->inspect && type != DT_DIR)) &&
	    fstatat(fd, name, &about, AT_SYMLINK_NOFOLLOW) < 0)
		return errno;
	if (S_ISLNK(about.st_mode)) {
		if (walk->inspect)
			walk->inspect(walk->data, &about);
		if ((error = follow(walker, folder, name, arena, &about)))
			return error;
	}

	bool is_module = S_ISREG(about.st_mode) && name_suffix(name);

	if (is_module && walk->inspect)
		walk->inspect(walk->data, &about);
	if (is_module || S_ISDIR(about.st_mode))
		add_entry(arena, folder, (struct entry){ .name = name, .is_folder = !is_module });
	return 0;
}

static int read_entries(const struct walker *walker, struct folder *folder, int fd,
			struct arena *arena)
{
	struct directory_stream stream = { .fd = fd };
	struct stat about;
	uint8_t type;

	if (fstat(fd, &about) < 0)
		return errno;
	folder->device = about.st_dev;
	folder->inode = about.st_ino;
	if (is_own_ancestor(folder))
		return 0;
	if (folder->parent && walker->walk->inspect)
		walker->walk->inspect(walker->walk->data, &about);
	for (const char *name; (name = directory_next(&stream, &type));) {
		int error = is_skipped(walker->walk, name)
				    ? 0
				    : take_entry(walker, folder, fd, name, type, arena);

		if (error)
			add_entry(arena, folder, (struct entry){ .name = name, .error = error });
	}
	return stream.error;
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp((*(const struct entry *const *)a)->name,
		      (*(const struct entry *const *)b)->name);
}

static void read_folder(void *data, size_t index, unsigned thread)
{
	const struct walker *walker = data;
	struct folder *folder = walker->folders.items[walker->level_start + index];
	struct arena *arena = &walker->thread_arenas[thread];
	const char *path = walk_locate(walker->walk, arena, folder->parent ? folder->path : ".");
	int fd = path ? openat(walker->fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	int error = fd >= 0 ? read_entries(walker, folder, fd, arena) : errno;

	if (fd >= 0)
		close(fd);
	if (error)
		add_entry(arena, folder, (struct entry){ .name = "", .error = error });
	if (!arena->failed)
		list_sort(&folder->entries, compare_entries);
}

static void queue(struct walker *walker, const struct folder *parent, const char *path)
{
	struct folder *folder = path ? arena_new(&walker->scratch, struct folder) : NULL;

	if (folder && list_add(&walker->scratch, &walker->folders, folder))
		*folder = (struct folder){ .parent = parent, .path = path };
}

static int take_folder(struct walker *walker, const struct folder *folder, struct arena *arena,
		       struct list *paths, struct modrig_error *err)
{
	const struct walk *walk = walker->walk;

	LIST_EACH(const struct entry *, entry, &folder->entries) {
		int code = entry->error;

		if (entry->is_folder)
			queue(walker, folder,
			      arena_join(&walker->scratch, folder->path, entry->name, "/"));
		else if (!code)
			list_add(arena, paths, arena_join(arena, folder->path, entry->name));
		else if (file_is_absent(-code) || code == ELOOP || code == EACCES)
			report_warning(walk->reporter, "unreadable-file", NO_ORIGIN,
				       "ignoring %s/%s%s: %s", walk->directory, folder->path,
				       entry->name, strerror(code));
		else
			return fail(err, code, "%s/%s%s: %s", walk->directory, folder->path,
				    entry->name, strerror(code));
	}
	if (paths->count > LIMIT_MODULES || walker->folders.count > LIMIT_DIRECTORIES)
		return fail(err, EFBIG, "%s: over the limits of %u modules and %u directories",
			    walk->directory, LIMIT_MODULES, LIMIT_DIRECTORIES);
	return 0;
}

static int take_level(struct walker *walker, unsigned threads, struct arena *arena,
		      struct list *paths, struct modrig_error *err)
{
	size_t end = walker->folders.count;
	size_t count = end - walker->level_start;
	size_t useful = count / FOLDERS_PER_THREAD;
	int status = 0;

	pool_run(count, useful < threads ? (unsigned)useful : threads, read_folder, walker);
	for (unsigned i = 0; i < threads && status == 0; i++)
		status = arena_check(&walker->thread_arenas[i], err);
	while (status == 0 && walker->level_start < end)
		status = take_folder(walker, walker->folders.items[walker->level_start++], arena,
				     paths, err);
	return status;
}

int walk_run(const struct walk *walk, struct arena *arena, struct list *relative_paths,
	     struct modrig_error *err)
{
	unsigned threads = walk->threads;
	struct walker walker = { .walk = walk,
				 .fd = open(walk->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };

	if (walker.fd < 0)
		return fail_errno(err, walk->directory);
	walker.thread_arenas = arena_array(&walker.scratch, threads, sizeof(struct arena));
	queue(&walker, NULL, "");

	int status = arena_check(&walker.scratch, err);

	while (status == 0 && walker.level_start < walker.folders.count)
		status = take_level(&walker, threads, arena, relative_paths, err);
	if (status == 0 && (walker.scratch.failed || arena->failed))
		status = fail_memory(err);
	close(walker.fd);
	for (unsigned i = 0; walker.thread_arenas && i < threads; i++)
		arena_release(&walker.thread_arenas[i]);
	arena_release(&walker.scratch);
	list_sort_strings(relative_paths);
	return status;
}
