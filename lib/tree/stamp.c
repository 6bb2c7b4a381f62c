/* For programs that keep a tree for long: reading it at once, and seeing when it is out of date. */
#define XXH_INLINE_ALL
#include <sys/stat.h>
#include <xxhash.h>

#include "base/str.h"
#include "tree/config.h"
#include "tree/index.h"

int modrig_tree_preload(struct modrig_tree *tree, struct modrig_error *err)
{
	struct arena arena = { 0 };
	int status = 0;

	for (enum modrig_rule_kind kind = 0; kind < RULE_KIND_COUNT && status == 0; kind++) {
		const struct modrig_rule *unused;

		status = config_first(tree, kind, NULL, &arena, &unused, err);
	}
	for (enum modrig_index index = 0; index < INDEX_COUNT && status == 0; index++)
		status = index_preload(tree, index, err);
	arena_release(&arena);
	return status;
}

/* A file that is replaced within one tick of the clock still gets another inode. */
static uint64_t add_file(uint64_t stamp, const char *path)
{
	struct stat about;

	if (!path || stat(path, &about) < 0)
		return stamp;

	const uint64_t facts[] = { about.st_ino, (uint64_t)about.st_size,
				   (uint64_t)about.st_ctim.tv_sec,
				   (uint64_t)about.st_ctim.tv_nsec };

	return XXH64(facts, sizeof(facts), stamp);
}

static uint64_t stamp_indexes(const struct modrig_tree *tree, struct arena *arena)
{
	static const char others[][16] = { "modules.dep", "modules.softdep", "modules.weakdep" };
	uint64_t stamp = 0;

	for (enum modrig_index index = 0; index < INDEX_COUNT; index++)
		stamp = add_file(stamp, tree_file(tree, arena, index_binary_name(index)));
	for (size_t i = 0; i < COUNT_OF(others); i++)
		stamp = add_file(stamp, tree_file(tree, arena, others[i]));
	/* A directory without indexes can be used too, so it counts when one appears. */
	return stamp ? stamp : add_file(stamp, tree->directory);
}

static uint64_t stamp_config(const struct modrig_tree *tree, struct arena *arena)
{
	const struct conf_search search = config_search(tree, NULL);
	struct list files = { 0 };
	uint64_t stamp = 0;

	if (conf_files_find(&search, arena, &files, NULL) < 0)
		return stamp;
	LIST_EACH(const struct conf_file *, file, &files) {
		if (file->status == CONF_USED)
			stamp = add_file(XXH64(file->path, strlen(file->path), stamp),
					 file->real_path);
	}
	return stamp;
}

uint64_t modrig_tree_stamp(const struct modrig_tree *tree, enum modrig_stamp of)
{
	struct arena arena = { 0 };
	uint64_t stamp = (of == MODRIG_STAMP_CONFIG ? stamp_config : stamp_indexes)(tree, &arena);

	arena_release(&arena);
	return stamp;
}
