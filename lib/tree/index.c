#include "tree/index.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/str.h"
#include "sys/file.h"
#include "tree/index_text.h"
#include "tree/survey.h"

struct index {
	enum {
		FROM_BINARY,
		FROM_ENTRIES,
		FROM_SURVEY
	} from;
	/* Stays open after damage is met, as earlier results point into it. */
	struct trie *trie;
	int fd;
	struct patterns entries;
};

static const char binary_names[][26] = {
	[MODRIG_INDEX_DEP] = "modules.dep.bin",
	[MODRIG_INDEX_ALIAS] = "modules.alias.bin",
	[MODRIG_INDEX_SYMBOLS] = "modules.symbols.bin",
	[MODRIG_INDEX_BUILTIN] = "modules.builtin.bin",
	[MODRIG_INDEX_BUILTIN_ALIAS] = "modules.builtin.alias.bin",
};

static bool is_about_builtins(enum modrig_index which)
{
	return which == MODRIG_INDEX_BUILTIN || which == MODRIG_INDEX_BUILTIN_ALIAS;
}

static void warn_once(struct modrig_tree *tree, const char *kind, const char *cause)
{
	if (!tree->warned_of_index)
		report_warning(&tree->reporter, kind, NO_ORIGIN,
			       "%s; doing without it, which is slower: run depmod", cause);
	tree->warned_of_index = true;
}

static int read_text(struct modrig_tree *tree, enum modrig_index which, struct patterns *entries,
		     struct modrig_error *err)
{
	const char *path = tree_file(tree, &tree->arena, index_text_name(which));
	char *contents = NULL;
	size_t size = 0;
	int status = path ? file_read(path, &tree->arena, &contents, &size, err) : fail_memory(err);

	if (status < 0)
		return status;
	/* What a power cut leaves. If the tree is really empty, looking costs nothing. */
	if (size == 0 && which == MODRIG_INDEX_DEP)
		return fail(err, ENOENT, "%s is empty", path);
	return index_text_parse(which, path, contents, size, &tree->arena, entries, err);
}

/* Replaces a binary index that is missing or, as @problem says, unusable. */
static int fall_back(struct modrig_tree *tree, enum modrig_index which, struct index *index,
		     const struct modrig_error *problem, struct modrig_error *err)
{
	struct patterns entries = { 0 };
	struct modrig_error text_problem;

	if (problem->code == ENOMEM)
		return fail_with(err, problem);
	if (!file_is_absent(-problem->code))
		warn_once(tree, "damaged-index", problem->message);

	int status = read_text(tree, which, &entries, &text_problem);
	bool absent = file_is_absent(status);

	if (status == 0 || (absent && is_about_builtins(which))) {
		index->entries = entries;
		index->from = FROM_ENTRIES;
		return 0;
	}
	if (status == -ENOMEM || is_about_builtins(which))
		return fail_with(err, &text_problem);
	status = survey_open(tree, err);
	if (status == 0 && survey_paths(tree)->count)
		warn_once(tree, absent ? "no-index" : "damaged-index", text_problem.message);
	entries = (struct patterns){ 0 };
	if (status == 0 && which != MODRIG_INDEX_DEP)
		status = survey_aliases(tree, which, &entries, err);
	if (status == 0) {
		index->entries = entries;
		index->from = which == MODRIG_INDEX_DEP ? FROM_SURVEY : FROM_ENTRIES;
	}
	return status;
}

/*
 * BusyBox's depmod rewrites the text indexes and leaves any binary ones behind. It alone starts
 * modules.alias without a comment, which tells more than the dates on a board without a clock.
 */
static bool binaries_are_stale(struct modrig_tree *tree)
{
	if (!tree->first_of_aliases) {
		const char *path = tree_file(tree, &tree->arena, "modules.alias");
		int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

		if (fd < 0 || read(fd, &tree->first_of_aliases, 1) != 1)
			tree->first_of_aliases = '#';
		if (fd >= 0)
			close(fd);
	}
	return tree->first_of_aliases == 'a';
}

static int open_binary(struct modrig_tree *tree, enum modrig_index which, struct index *index,
		       struct modrig_error *err)
{
	const char *path = tree_file(tree, &tree->arena, binary_names[which]);
	struct source file;
	int status = path ? file_open(AT_FDCWD, path, &file, err) : fail_memory(err);

	if (status < 0)
		return status;
	if (file.size == 0) /* kmod's depmod writes that if it has no list of built-ins. */
		status =
			fail(err, is_about_builtins(which) ? ENOENT : EBADMSG, "%s is empty", path);
	else if (!is_about_builtins(which) && binaries_are_stale(tree))
		status = fail_system(err, ENOENT, path);
	else
		status = trie_open(&file, &index->trie, err);
	if (status < 0)
		close(file.fd);
	else
		index->fd = file.fd;
	return status;
}

/* Opens the index on first use, or replaces it after @damage; gives a copy that will not change. */
static int index_get(struct modrig_tree *tree, enum modrig_index which,
		     const struct modrig_error *damage, struct index *out, struct modrig_error *err)
{
	struct modrig_error problem;
	int status = 0;

	pthread_mutex_lock(&tree->lock);

	struct index *index = tree->indexes[which];

	if (!index) {
		index = arena_new(&tree->arena, struct index);
		if (!index)
			status = fail_memory(err);
		else if (open_binary(tree, which, index, &problem) < 0)
			status = fall_back(tree, which, index, &problem, err);
	} else if (damage && index->from == FROM_BINARY) {
		status = fall_back(tree, which, index, damage, err);
	}
	if (status == 0) {
		tree->indexes[which] = index;
		*out = *index;
	}
	pthread_mutex_unlock(&tree->lock);
	return status;
}

int index_preload(struct modrig_tree *tree, enum modrig_index which, struct modrig_error *err)
{
	struct modrig_error problem;
	int status = 0;

	pthread_mutex_lock(&tree->lock);

	struct index *index = tree->indexes[which];

	/* Doing without an index can be slow, so that waits until it is needed. */
	if (!index && (index = arena_new(&tree->arena, struct index)) &&
	    open_binary(tree, which, index, &problem) == 0)
		tree->indexes[which] = index;
	if (!index) {
		status = fail_memory(err);
	} else if (index->trie && index->fd >= 0 &&
		   (status = trie_read_all(index->trie, err)) == 0) {
		close(index->fd);
		index->fd = -1;
	}
	pthread_mutex_unlock(&tree->lock);
	return status;
}

const char *index_binary_name(enum modrig_index which)
{
	return binary_names[which];
}

void index_close(struct index *index)
{
	if (index && index->trie) {
		trie_close(index->trie);
		if (index->fd >= 0)
			close(index->fd);
	}
}

bool index_is_surveyed(struct modrig_tree *tree)
{
	pthread_mutex_lock(&tree->lock);

	const struct index *index = tree->indexes[MODRIG_INDEX_DEP];
	bool surveyed = index && index->from == FROM_SURVEY;

	pthread_mutex_unlock(&tree->lock);
	return surveyed;
}

static int search_binary(struct trie *trie, enum modrig_index which, const char *key,
			 struct arena *arena, struct list *values, struct modrig_error *err)
{
	bool exact = which == MODRIG_INDEX_DEP || which == MODRIG_INDEX_BUILTIN;
	int status = (exact ? trie_find : trie_match)(trie, key, arena, values, err);

	LIST_EACH(const struct trie_value *, value, values) {
		if (status == 0 && which != MODRIG_INDEX_BUILTIN &&
		    !(exact ? index_dep_colon(value->text) != NULL : value->text[0] != '\0'))
			status = fail(err, EBADMSG, "%s is damaged", binary_names[which]);
	}
	return status;
}

int index_find(struct modrig_tree *tree, enum modrig_index which, const char *key,
	       struct arena *arena, struct list *values, struct modrig_error *err)
{
	struct modrig_error damage;
	struct list found = { 0 };
	struct index index = { 0 };
	int status = index_get(tree, which, NULL, &index, err);

	if (status == 0 && index.from == FROM_BINARY) {
		if (search_binary(index.trie, which, key, arena, values, &damage) == 0)
			return 0;
		*values = (struct list){ 0 };
		status = index_get(tree, which, &damage, &index, err);
	}
	if (status < 0)
		return status;
	if (index.from == FROM_SURVEY)
		return survey_find(tree, key, arena, values, err);
	patterns_match(&index.entries, key, arena, &found);
	LIST_EACH(const struct pattern *, entry, &found)
		trie_values_add(arena, values, entry->value, (uint32_t)entry->rank);
	return arena_check(arena, err);
}

static int compare_keys(const void *left, const void *right)
{
	const struct pattern *a = *(const struct pattern *const *)left;
	const struct pattern *b = *(const struct pattern *const *)right;
	int order = strcmp(a->key, b->key);

	return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

struct tour {
	modrig_entry_fn visit;
	void *data;
	size_t visited;
	int status; /* The visitor's. */
};

static int visit_and_count(void *data, const char *key, const char *value, uint32_t priority)
{
	struct tour *tour = data;

	tour->visited++;
	tour->status = tour->visit(tour->data, key, value, priority);
	return tour->status;
}

static int visit_entries(struct modrig_tree *tree, struct index *index, struct tour *tour,
			 struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list sorted = { 0 };
	int status = 0;

	if (index->from == FROM_SURVEY)
		status = survey_dependency_lines(tree, &arena, &index->entries, err);
	patterns_match(&index->entries, NULL, &arena, &sorted);
	list_sort(&sorted, compare_keys);
	if (status == 0)
		status = arena_check(&arena, err);
	while (status == 0 && tour->visited < sorted.count) {
		const struct pattern *entry = sorted.items[tour->visited];

		status = visit_and_count(tour, entry->key, entry->value, (uint32_t)entry->rank);
	}
	arena_release(&arena);
	return status;
}

int modrig_index_each(struct modrig_tree *tree, enum modrig_index which, modrig_entry_fn visit,
		      void *data, struct modrig_error *err)
{
	struct tour tour = { .visit = visit, .data = data };
	struct modrig_error damage;
	struct index index = { 0 };

	if ((unsigned)which >= INDEX_COUNT)
		return fail(err, EINVAL, "there is no index number %u", (unsigned)which);

	int status = index_get(tree, which, NULL, &index, err);

	/* Every source has the same order, so another can go on from where damage was met. */
	if (status == 0 && index.from == FROM_BINARY &&
	    trie_each(index.trie, visit_and_count, &tour, &damage) < 0 && tour.status == 0)
		status = index_get(tree, which, &damage, &index, err);
	if (status == 0 && index.from != FROM_BINARY)
		status = visit_entries(tree, &index, &tour, err);
	if (tour.status < 0)
		return fail(err, -tour.status, "the walk through %s was ended",
			    binary_names[which]);
	return status;
}

struct path_collector {
	struct arena *arena;
	struct list values;
};

static int collect_path(void *data, const char *key, const char *line, uint32_t priority)
{
	struct path_collector *collector = data;
	const char *colon = index_dep_colon(line);

	(void)key;
	if (colon)
		trie_values_add(collector->arena, &collector->values,
				arena_copy(collector->arena, line, (size_t)(colon - line)),
				priority);
	return 0;
}

int index_paths(struct modrig_tree *tree, struct arena *arena, struct list *paths,
		struct modrig_error *err)
{
	struct path_collector collector = { .arena = arena };
	struct index index = { 0 };
	struct modrig_error damage;
	int status = index_get(tree, MODRIG_INDEX_DEP, NULL, &index, err);

	/* Bundles are made from this, so it keeps nothing from an index that proves damaged. */
	if (status == 0 && index.from == FROM_BINARY &&
	    trie_each(index.trie, NULL, NULL, &damage) < 0)
		status = index_get(tree, MODRIG_INDEX_DEP, &damage, &index, err);
	if (status == 0 && index.from == FROM_SURVEY) {
		LIST_EACH(const char *, path, survey_paths(tree))
			list_add(arena, paths, path);
	} else if (status == 0) {
		status = modrig_index_each(tree, MODRIG_INDEX_DEP, collect_path, &collector, err);
	}
	trie_values_sort(&collector.values);
	LIST_EACH(const struct trie_value *, value, &collector.values)
		list_add(arena, paths, value->text);
	return status < 0 ? status : arena_check(arena, err);
}
