#include "tree/conf_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "sys/file.h"
#include "sys/path.h"

/* In order of precedence. */
static const char parents[][16] = { "/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib" };

struct finder {
	const struct conf_search *search;
	struct arena *arena;
	struct list *files;
	struct modrig_error *err;
};

/* Failures that say something lasting about a path, unlike an I/O error or a lack of memory. */
static int tolerate(int status, const struct modrig_error *problem, const struct reporter *reporter,
		    struct modrig_error *err)
{
	if (status == 0 || file_is_absent(status))
		return 0;
	if (status != -EACCES && status != -EISDIR && status != -ELOOP && status != -ENXIO)
		return fail_with(err, problem);
	report_warning(reporter, "unreadable-file", NO_ORIGIN, "ignoring %s", problem->message);
	return 0;
}

static void add_file(struct finder *finder, const char *root, const char *path,
		     enum conf_status status)
{
	struct conf_file *file = arena_new(finder->arena, struct conf_file);

	if (list_add(finder->arena, finder->files, file))
		*file = (struct conf_file){
			.path = arena_join(finder->arena, root ? root : "", path),
			.real_path = path_in_root(finder->arena, root, path),
			.status = status,
			.rank = finder->files->count,
		};
}

/*
 * A directory or a broken link must not hide a later file. A link to /dev/null is meant to, even
 * in a root without devices.
 */
static bool is_no_file(const struct finder *finder, const char *root, const char *path)
{
	const char *target = path_in_root(finder->arena, root, path);
	struct stat about;

	if (!target || str_ends_with(target, "/dev/null"))
		return false;

	bool exists = stat(target, &about) == 0;

	if (exists ? !S_ISDIR(about.st_mode) : !file_is_absent(-errno) && errno != ELOOP)
		return false;
	report_warning(finder->search->reporter, "unreadable-file", NO_ORIGIN,
		       "ignoring %s%s: it is a %s", root ? root : "", path,
		       exists ? "directory" : "broken link");
	return true;
}

/* Returns 0 or an errno. */
static int add_entries(struct finder *finder, const char *root, const char *directory, int fd)
{
	struct directory_stream stream = { .fd = fd };
	const char *slash = str_ends_with(directory, "/") ? "" : "/";
	uint8_t type;

	for (const char *name; (name = directory_next(&stream, &type));) {
		const char *path = arena_join(finder->arena, directory, slash, name);
		bool is_used = str_ends_with(name, ".conf");

		if (name[0] != '.' &&
		    !(is_used && type != DT_REG && is_no_file(finder, root, path)))
			add_file(finder, root, path, is_used ? CONF_USED : CONF_WRONG_SUFFIX);
	}
	return stream.error;
}

/* Adds a directory's files or, if @may_be_file, a file of any name. */
static int add_path(struct finder *finder, const char *root, const char *path, bool may_be_file)
{
	const char *real_path = path_in_root(finder->arena, root, path);
	struct modrig_error problem;

	if (!real_path)
		return fail_memory(finder->err);

	int fd = open(real_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int code = fd < 0 ? errno : add_entries(finder, root, path, fd);

	if (fd >= 0)
		close(fd);
	if (code == ENOTDIR && may_be_file)
		add_file(finder, root, arena_strdup(finder->arena, path), CONF_USED);
	if (!code || file_is_absent(-code))
		return 0;
	return tolerate(fail_system(&problem, code, real_path), &problem, finder->search->reporter,
			finder->err);
}

static int compare_files(const void *left, const void *right)
{
	const struct conf_file *a = *(const struct conf_file *const *)left;
	const struct conf_file *b = *(const struct conf_file *const *)right;
	int order = strcmp(path_base(a->path), path_base(b->path));

	return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static int finish(struct finder *finder, struct list *files)
{
	const struct conf_file *winner = NULL;

	if (finder->arena->failed)
		return fail_memory(finder->err);
	list_sort(finder->files, compare_files);
	LIST_EACH(struct conf_file *, file, finder->files) {
		if (file->status == CONF_USED) {
			if (winner && str_equal(path_base(winner->path), path_base(file->path))) {
				file->status = CONF_SHADOWED;
				file->shadowed_by = winner;
			} else {
				winner = file;
			}
		}
		list_add(finder->arena, files, file);
	}
	return arena_check(finder->arena, finder->err);
}

int conf_files_find(const struct conf_search *search, struct arena *arena, struct list *files,
		    struct modrig_error *err)
{
	struct finder finder = { search, arena, files, err };
	struct list found = { 0 };
	int status = 0;

	if (!search->paths && search->legacy_file)
		status = add_path(&finder, search->root, search->legacy_file, true);
	finder.files = &found;
	for (size_t i = 0; search->paths && search->paths[i] && status == 0; i++)
		status = add_path(&finder, NULL, search->paths[i], true);
	for (size_t i = 0; !search->paths && i < COUNT_OF(parents) && status == 0; i++)
		status = add_path(&finder, search->root,
				  arena_join(arena, parents[i], "/", search->directory), false);
	return status < 0 ? status : finish(&finder, files);
}

static int find_included(const struct conf_search *search, const char *path,
			 struct modrig_origin origin, struct arena *arena, struct list *files,
			 struct modrig_error *err)
{
	struct list found = { 0 };
	struct finder finder = { search, arena, &found, err };
	const char *root = search->root;
	const char *from = origin.file;

	if (path[0] != '/') {
		/* Beside the file that names it: the current directory means nothing at boot. */
		if (root && path_inside(from, root))
			from += strlen(root);
		else
			root = NULL;
		path = arena_join(arena, arena_copy(arena, from, (size_t)(path_base(from) - from)),
				  path);
	}

	const char *real_path = path_in_root(arena, root, path);

	if (real_path && access(real_path, F_OK) < 0)
		report_warning(search->reporter, "missing-include", origin, "cannot include %s: %s",
			       real_path, strerror(errno));

	int status = add_path(&finder, root, path, true);

	/* With one spelling for each file, a reader can tell a loop through ".." or a link. */
	LIST_EACH(struct conf_file *, file, &found) {
		const char *absolute;

		if (file->real_path && path_absolute(arena, file->real_path, &absolute, NULL) == 0)
			file->real_path = path_in_root(arena, "", absolute);
	}
	return status < 0 ? status : finish(&finder, files);
}

int conf_file_read(const struct conf_file *file, const struct line_syntax *syntax,
		   const struct reporter *reporter, conf_line_fn take, void *data,
		   struct modrig_error *err)
{
	struct lines lines = { .file = file->path, .syntax = syntax, .reporter = reporter };
	struct arena scratch = { 0 };
	struct modrig_error problem;
	char *contents = NULL;

	if (file->status != CONF_USED)
		return 0;

	int status = file_read(file->real_path, &scratch, &contents, &lines.rest.size, &problem);

	status = tolerate(status, &problem, reporter, err);
	lines.rest.data = (const uint8_t *)contents;
	for (char *line; status == 0 && (line = lines_next(&lines));)
		status = take(data, line, lines.origin, err);

	int ending = lines_finish(&lines, status == 0 ? err : NULL);

	arena_release(&scratch);
	return status < 0 ? status : ending;
}

static int read_files(struct conf_reader *reader, const struct list *files,
		      struct modrig_error *err)
{
	int status = 0;

	LIST_EACH(const struct conf_file *, file, files) {
		/* Once each, so that files that include one another cannot multiply the work. */
		if (status == 0 && file->status == CONF_USED &&
		    table_add(reader->arena, &reader->files_read, file->real_path))
			status = conf_file_read(file, reader->syntax, reader->search.reporter,
						reader->take, reader->data, err);
	}
	return status;
}

int conf_reader_run(struct conf_reader *reader, struct list *files, struct modrig_error *err)
{
	int status = conf_files_find(&reader->search, reader->arena, files, err);

	return status < 0 ? status : read_files(reader, files, err);
}

int conf_reader_include(struct conf_reader *reader, const char *path, struct modrig_origin origin,
			struct modrig_error *err)
{
	struct list files = { 0 };

	if (reader->depth == LIMIT_INCLUDE_DEPTH)
		return fail(err, ELOOP, "%s:%u: includes go more than %u deep", origin.file,
			    origin.line, LIMIT_INCLUDE_DEPTH);

	int status = find_included(&reader->search, path, origin, reader->arena, &files, err);

	reader->depth++;
	if (status == 0)
		status = read_files(reader, &files, err);
	reader->depth--;
	return status;
}
