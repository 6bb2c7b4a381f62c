#include "tree/index_text.h"

#include "base/str.h"
#include "format/lines.h"
#include "format/name.h"

const char *index_text_name(enum modrig_index which)
{
	static const char names[][24] = {
		[MODRIG_INDEX_DEP] = "modules.dep",
		[MODRIG_INDEX_ALIAS] = "modules.alias",
		[MODRIG_INDEX_SYMBOLS] = "modules.symbols",
		[MODRIG_INDEX_BUILTIN] = "modules.builtin",
		[MODRIG_INDEX_BUILTIN_ALIAS] = "modules.builtin.modinfo",
	};

	return names[which];
}

void index_text_add_alias(struct arena *arena, struct patterns *entries, char *pattern,
			  const char *module)
{
	if (pattern && (str_after(pattern, "symbol:") || alias_normalise(pattern)))
		patterns_add(arena, entries, pattern, true, module, entries->all.count);
}

static void parse_builtin_aliases(char *contents, size_t size, struct arena *arena,
				  struct patterns *entries)
{
	for (char *record = contents, *next; record < contents + size; record = next) {
		char *dot = strchr(record, '.');

		next = record + strlen(record) + 1;
		if (dot && str_after(dot, ".alias=")) {
			*dot = '\0';
			index_text_add_alias(arena, entries, dot + strlen(".alias="), record);
		}
	}
}

/* "alias PATTERN NAME", where the pattern may hold spaces. */
static bool parse_alias(char *line, struct arena *arena, struct patterns *entries)
{
	char *keyword = line_word(&line);
	char *space = strrchr(line, ' ');

	if (!keyword || !str_equal(keyword, "alias") || !space)
		return false;
	*space = '\0';
	name_normalise(space + 1);
	index_text_add_alias(arena, entries, line, space + 1);
	return true;
}

static bool parse_line(enum modrig_index which, char *line, struct arena *arena,
		       struct patterns *entries)
{
	if (which == MODRIG_INDEX_ALIAS || which == MODRIG_INDEX_SYMBOLS)
		return parse_alias(line, arena, entries);

	const char *path = line;

	if (which == MODRIG_INDEX_DEP) {
		const char *colon = index_dep_colon(line);

		if (!colon)
			return false;
		path = arena_copy(arena, line, (size_t)(colon - line));
	}
	if (path)
		patterns_add(arena, entries, name_of_module(arena, path), false,
			     which == MODRIG_INDEX_DEP ? line : "", entries->all.count);
	return true;
}

const char *index_dep_colon(const char *line)
{
	const char *colon = strchr(line, ':');

	while (colon && !strchr(LINE_SPACES, colon[1]))
		colon = strchr(colon + 1, ':');
	return colon;
}

/* module-init-tools could continue a line of modules.dep with a backslash. */
static void join_continued_lines(char *text)
{
	while ((text = strchr(text, '\\'))) {
		size_t line_end = strspn(text + 1, "\r\n");

		if (line_end)
			memset(text, ' ', line_end + 1);
		text++;
	}
}

int index_text_parse(enum modrig_index which, const char *path, char *contents, size_t size,
		     struct arena *arena, struct patterns *entries, struct modrig_error *err)
{
	unsigned number = 1;

	if (which == MODRIG_INDEX_BUILTIN_ALIAS) {
		parse_builtin_aliases(contents, size, arena, entries);
		return arena_check(arena, err);
	}
	if (strlen(contents) != size)
		return fail(err, EBADMSG, "%s is damaged: it holds NUL bytes", path);
	if (which == MODRIG_INDEX_DEP)
		join_continued_lines(contents);
	if (str_after(contents, BYTE_ORDER_MARK))
		contents += strlen(BYTE_ORDER_MARK);
	for (char *line = contents, *next; *line; line = next, number++) {
		char *end = line + strcspn(line, "\r\n");

		next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
		line += strspn(line, LINE_SPACES);
		while (end > line && strchr(LINE_SPACES, end[-1]))
			end--;
		*end = '\0';
		if (*line && *line != '#' && !parse_line(which, line, arena, entries))
			return fail(err, EBADMSG, "%s is damaged at line %u", path, number);
	}
	return arena_check(arena, err);
}
