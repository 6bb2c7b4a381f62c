#include "sys/path.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"

int path_absolute(struct arena *arena, const char *path, const char **out, struct modrig_error *err)
{
	char current[PATH_MAX] = "";
	bool relative = path[0] != '\0' && path[0] != '/';

	if (relative && !getcwd(current, sizeof(current)))
		return fail_errno(err, "the current directory");

	char *joined = arena_join(arena, current, relative && current[1] ? "/" : "", path);

	if (!joined)
		return fail_memory(err);
	for (size_t end = strlen(joined); end > 0 && joined[end - 1] == '/'; end--)
		joined[end - 1] = '\0';
	*out = joined;
	return 0;
}

const char *path_below(struct arena *arena, const char *directory, const char *path)
{
	return path && path[0] == '/' ? path : arena_join(arena, directory, "/", path);
}

static void drop_component(struct text *path, size_t root_length)
{
	while (path->size > root_length && path->data[--path->size] != '/')
		continue;
}

const char *path_in_root_from(struct arena *arena, const char *root, const char *start,
			      const char *path)
{
	struct text done = { 0 };
	char target[PATH_MAX];
	size_t root_length = strlen(root);
	unsigned links = 0;

	text_add(&done, start);
	while (path && *(path += strspn(path, "/"))) {
		const char *component = path;
		size_t length = strcspn(path, "/");

		path += length;
		if (length <= 2 && strncmp(component, "..", length) == 0) {
			if (length == 2)
				drop_component(&done, root_length);
			continue;
		}
		text_add_char(&done, '/');
		text_add_bytes(&done, component, length);

		ssize_t size = readlink(text_string(&done), target, sizeof(target) - 1);

		if (size <= 0)
			continue;
		if (++links > LIMIT_SYMLINKS) {
			/* A name that cannot exist, as the kernel might follow the loop out. */
			done.size = root_length;
			text_add(&done, "/(symbolic link loop)");
			break;
		}
		target[size] = '\0';
		drop_component(&done, root_length);
		if (target[0] == '/')
			done.size = root_length;
		path = arena_join(arena, target, path);
	}

	const char *resolved = text_finish(&done, arena);

	return path ? resolved : NULL;
}

const char *path_in_root(struct arena *arena, const char *root, const char *path)
{
	return root && path ? path_in_root_from(arena, root, root, path) : path;
}
