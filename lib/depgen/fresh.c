/* Whether the indexes are up to date, without reading a module. */
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/str.h"
#include "depgen/depgen.h"
#include "sys/file.h"

#define FILES_PER_TASK 256

struct probe {
	const struct depgen *run;
	struct stat written; /* Of modules.dep, which is the last index to be replaced. */
	bool heeds_ctime;
	atomic_bool is_stale;
};

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool has_changed(const struct probe *probe, const char *file)
{
	struct stat about;

	if (fstatat(probe->run->directory_fd, file, &about, 0) < 0)
		return errno != ENOENT;
	return is_later(about.st_mtim, probe->written.st_mtim) ||
	       (probe->heeds_ctime && is_later(about.st_ctim, probe->written.st_ctim));
}

static void check_dates(void *data, size_t task, unsigned worker)
{
	struct probe *probe = data;
	const struct list *modules = &probe->run->modules;
	size_t end = (task + 1) * FILES_PER_TASK;

	(void)worker;
	for (size_t i = task * FILES_PER_TASK; i < end && i < modules->count && !probe->is_stale;
	     i++) {
		const struct depgen_module *module = modules->items[i];

		if (has_changed(probe, module->file))
			probe->is_stale = true;
	}
}

/* In any order, since another depmod may have written it. */
static bool lists_same_files(const struct depgen *run, const char *lines, struct arena *arena)
{
	struct table listed = { 0 };

	table_reserve(arena, &listed, run->modules.count);
	while (*lines) {
		const char *colon = strchrnul(lines, ':');
		void **place = table_place(arena, &listed, lines, (size_t)(colon - lines));

		if (!place)
			return false;
		*place = &listed;
		lines = strchrnul(colon, '\n');
		lines += *lines == '\n';
	}
	LIST_EACH(const struct depgen_module *, module, &run->modules) {
		if (!table_get(&listed, module->path))
			return false;
	}
	return listed.count == run->modules.count;
}

static bool all_exist(const struct replacement *set, struct arena *arena)
{
	for (size_t i = 0; i < set->count; i++) {
		const char *path = arena_join(arena, set->directory, "/", set->files[i].name);

		if (!path || access(path, F_OK) < 0)
			return false;
	}
	return true;
}

bool depgen_is_fresh(const struct depgen *run, const struct replacement *set)
{
	/*
	 * Only the change time shows a file that was replaced under an old date. But in an image it
	 * just tells the order of copying, so it must not fail a run that could not write anyway.
	 */
	struct probe probe = { .run = run, .heeds_ctime = access(set->directory, W_OK) == 0 };
	struct arena arena = { 0 };
	const char *path = arena_join(&arena, set->directory, "/modules.dep");
	char *lines;

	probe.is_stale = !path || stat(path, &probe.written) < 0 ||
			 (probe.heeds_ctime && !all_exist(set, &arena)) ||
			 has_changed(&probe, "modules.order") ||
			 has_changed(&probe, "modules.builtin") ||
			 has_changed(&probe, "modules.builtin.modinfo") ||
			 file_read(path, &arena, &lines, NULL, NULL) < 0 ||
			 !lists_same_files(run, lines, &arena);
	if (!probe.is_stale)
		pool_run(run->modules.count / FILES_PER_TASK + 1, run->threads, check_dates,
			 &probe);
	arena_release(&arena);
	return !probe.is_stale;
}
