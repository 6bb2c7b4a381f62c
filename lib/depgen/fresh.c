/* Whether the indexes are up to date, without reading a module. */
#include <stdatomic.h>
#include <unistd.h>

#include "depgen/depgen.h"
#include "sys/file.h"

struct probe {
	struct stat written; /* Of modules.dep, which is the last index to be replaced. */
	bool heeds_ctime;
	atomic_bool is_stale;
};

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static void check_date(void *data, const struct stat *about)
{
	struct probe *probe = data;

	if ((S_ISREG(about->st_mode) && is_later(about->st_mtim, probe->written.st_mtim)) ||
	    (probe->heeds_ctime && is_later(about->st_ctim, probe->written.st_ctim)))
		probe->is_stale = true;
}

static void check_inputs(const struct depgen *run, struct arena *arena, struct probe *probe)
{
	static const char *const names[] = { "modules.order", "modules.builtin",
					     "modules.builtin.modinfo" };
	struct stat about;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *path = tree_file(run->tree, arena, names[i]);

		if (!path)
			probe->is_stale = true;
		else if (stat(path, &about) == 0)
			check_date(probe, &about);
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

static bool same_modules(const struct depgen *run, const char *index, struct probe *probe)
{
	const struct modrig_tree quiet = { .root = run->tree->root,
					   .release = run->tree->release,
					   .directory = run->tree->directory };
	struct modrig_depmod_options options = { .size = sizeof(options),
						 .config = run->options.config,
						 .threads = run->threads };
	struct depgen listing;
	char *lines;
	bool same = depgen_open(&listing, &quiet, &options, NULL) == 0 &&
		    depgen_scan(&listing, check_date, probe, NULL) == 0 && !probe->is_stale &&
		    file_read(index, &listing.arena, &lines, NULL, NULL) == 0 &&
		    lists_same_files(&listing, lines, &listing.arena);

	depgen_close(&listing);
	return same;
}

bool depgen_is_fresh(const struct depgen *run, const struct replacement *set)
{
	/*
	 * Only the change time shows a file, link or directory that was replaced under an old date.
	 * But in an image it just tells the order of copying, so it must not fail a run that could
	 * not write anyway.
	 */
	struct probe probe = { .heeds_ctime = access(set->directory, W_OK) == 0 };
	struct arena arena = { 0 };
	const char *index = arena_join(&arena, set->directory, "/modules.dep");
	bool fresh = index && stat(index, &probe.written) == 0 &&
		     (!probe.heeds_ctime || all_exist(set, &arena));

	if (fresh) {
		check_inputs(run, &arena, &probe);
		fresh = same_modules(run, index, &probe);
	}
	arena_release(&arena);
	return fresh;
}
