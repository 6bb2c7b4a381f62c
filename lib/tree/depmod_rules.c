#include "tree/depmod_rules.h"

#include <limits.h>
#include <regex.h>

#include "base/str.h"
#include "format/name.h"
#include "tree/conf_files.h"

#define SEARCH_REST "built-in"
#define SEARCH_EXTERNAL "external"

struct reader {
	const struct modrig_tree *tree;
	struct conf_reader files;
	struct arena *arena;
	struct depmod_rules *rules;
};

enum keyword {
	SEARCH,
	OVERRIDE,
	EXTERNAL,
	EXCLUDE,
	INCLUDE,
	MAKE_MAP_FILES
};

static const char *const keywords[] = { "search",  "override",       "external", "exclude",
					"include", "make_map_files", NULL };

const struct line_syntax depmod_syntax = { .keywords = keywords };

static const struct {
	unsigned count; /* 0 for a list. */
	const char *names;
} arguments[] = {
	[SEARCH] = { 0, "a subdirectory" },
	[OVERRIDE] = { 3, "a module, a kernel release and a subdirectory" },
	[EXTERNAL] = { 2, "a kernel release and a directory" },
	[EXCLUDE] = { 0, "a name" },
	[INCLUDE] = { 1, "a file or directory" },
	[MAKE_MAP_FILES] = { 1, "yes or no" },
};

static char *without_final_slashes(char *path)
{
	for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
		path[end - 1] = '\0';
	return path;
}

static bool release_matches(struct reader *reader, const char *pattern, struct modrig_origin origin)
{
	regex_t expression;

	if (str_equal(pattern, "*"))
		return true;

	int result = regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB);

	if (result == 0) {
		result = regexec(&expression, reader->tree->release, 0, NULL, 0);
		regfree(&expression);
	} else if (result != REG_ESPACE) {
		report_warning(&reader->tree->reporter, "bad-line", origin,
			       "ignoring this line: '%s' is neither * nor a regular expression",
			       pattern);
	}
	reader->arena->failed |= result == REG_ESPACE;
	return result == 0;
}

/* @word as the paths of modules spell it. */
static char *clean_subdirectory(char *word)
{
	while (str_after(word, "./"))
		word += 1 + strspn(word + 1, "/");
	return without_final_slashes(word);
}

/* Writes a path without its suffix, and with its last part spelt as a module's name. */
static bool make_override_key(const char *path, char key[static PATH_MAX])
{
	const char *suffix = name_suffix(path);
	size_t length = suffix ? (size_t)(suffix - path) : strlen(path);

	if (length >= PATH_MAX)
		return false;
	*(char *)mempcpy(key, path, length) = '\0';
	name_normalise(key + (path_base(key) - key));
	return true;
}

void depmod_rules_prefer(struct depmod_rules *rules, struct arena *arena, const char *path)
{
	size_t *number = arena_new(arena, size_t);
	char key[PATH_MAX];

	if (number && path && make_override_key(path, key)) {
		*number = ++rules->override_count;
		table_put(arena, &rules->overrides, arena_strdup(arena, key), number);
	}
}

/* Commas part the entries as spaces do. */
static void add_entries(struct reader *reader, enum keyword keyword, char *word,
			struct modrig_origin origin)
{
	struct list *list = keyword == SEARCH ? &reader->rules->searches : &reader->rules->excludes;
	char *rest = NULL;

	for (char *entry; (entry = strtok_r(word, ",", &rest)); word = NULL) {
		if (*entry != '/')
			list_add(reader->arena, list, clean_subdirectory(entry));
		else
			report_warning(
				&reader->tree->reporter, "bad-line", origin,
				"ignoring '%s': give a path below the module directory, or use 'external'",
				entry);
	}
}

static void add_external(struct reader *reader, char *directory, struct modrig_origin origin)
{
	if (directory[0] != '/')
		report_warning(&reader->tree->reporter, "bad-line", origin,
			       "ignoring this line: '%s' is not an absolute path", directory);
	else if (!list_has_string(&reader->rules->externals, without_final_slashes(directory)))
		list_add(reader->arena, &reader->rules->externals, directory);
}

static int apply(struct reader *reader, enum keyword keyword, const struct list *words,
		 struct modrig_origin origin, struct modrig_error *err)
{
	if (keyword == INCLUDE)
		return conf_reader_include(&reader->files, words->items[0], origin, err);
	if (keyword == OVERRIDE && release_matches(reader, words->items[1], origin))
		depmod_rules_prefer(reader->rules, reader->arena,
				    arena_join(reader->arena, clean_subdirectory(words->items[2]),
					       "/", words->items[0]));
	if (keyword == EXTERNAL && release_matches(reader, words->items[0], origin))
		add_external(reader, words->items[1], origin);
	if (keyword == SEARCH || keyword == EXCLUDE) {
		LIST_EACH(char *, word, words)
			add_entries(reader, keyword, word, origin);
	}
	return 0;
}

static int take_line(void *data, char *line, struct modrig_origin origin, struct modrig_error *err)
{
	struct reader *reader = data;
	const struct reporter *reporter = &reader->tree->reporter;
	const char *first = line_word(&line);
	int keyword = line_keyword(first, keywords);
	struct list words = { 0 };

	if (keyword < 0) {
		report_warning(reporter, "bad-line", origin, "ignoring bad line starting with '%s'",
			       first);
		return 0;
	}
	for (const char *word; (word = line_word(&line));) {
		if (!list_add(reader->arena, &words, line_unquote(reader->arena, word)))
			return fail_memory(err);
	}

	unsigned wanted = arguments[keyword].count;

	if (!words.count || words.count < wanted) {
		report_warning(reporter, "bad-line", origin, "ignoring this line: %s needs %s",
			       keywords[keyword], arguments[keyword].names);
		return 0;
	}
	if (wanted && words.count > wanted)
		report_warning(reporter, "extra-words", origin,
			       "ignoring the words from '%s' on: %s takes %s",
			       (const char *)words.items[wanted], keywords[keyword],
			       arguments[keyword].names);
	return apply(reader, (enum keyword)keyword, &words, origin, err);
}

int depmod_rules_read(const struct modrig_tree *tree, const char *const *paths, struct arena *arena,
		      struct depmod_rules *rules, struct modrig_error *err)
{
	const struct conf_search search = { .root = tree->root,
					    .directory = "depmod.d",
					    .legacy_file = "/etc/depmod.conf",
					    .paths = paths,
					    .reporter = &tree->reporter };
	struct reader reader = {
		.tree = tree,
		.files = { .search = search,
			   .syntax = &depmod_syntax,
			   .arena = arena,
			   .take = take_line,
			   .data = &reader },
		.arena = arena,
		.rules = rules,
	};
	int status = conf_reader_run(&reader.files, &rules->files, err);

	return status < 0 ? status : arena_check(arena, err);
}

/* The position of the first of @directories that holds @path, or else their count. */
static size_t find_directory(const struct list *directories, const char *path)
{
	size_t at = 0;

	while (at < directories->count && !path_inside(path, directories->items[at]))
		at++;
	return at;
}

int64_t depmod_rules_rank(const struct depmod_rules *rules, const char *path)
{
	char key[PATH_MAX];
	const size_t *override = rules->override_count && make_override_key(path, key)
					 ? table_get(&rules->overrides, key)
					 : NULL;
	bool is_external = path[0] == '/';

	if (override)
		return -(int64_t)*override;

	char updates[] = "updates";
	const struct list by_default = { (void *[]){ updates }, 1, 0 };
	const struct list *searches = rules->searches.count ? &rules->searches : &by_default;

	/* A keyword is looked for as if it were a directory. */
	size_t place = find_directory(searches, is_external ? SEARCH_EXTERNAL "/" : path);
	size_t among_externals = is_external ? 1 + find_directory(&rules->externals, path) : 0;

	if (place == searches->count)
		place = find_directory(searches, SEARCH_REST "/");
	return (int64_t)place << 32 | (int64_t)among_externals;
}
