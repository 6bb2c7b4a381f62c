/* modules.devname: the device nodes that stand for modules. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "format/lines.h"
#include "sys/file.h"
#include "tree/tree.h"

/* Takes a decimal number, and the byte @end that must follow it. */
static bool take_number(char **cursor, char end, unsigned *out)
{
	if (!isdigit((unsigned char)**cursor))
		return false;

	unsigned long long number = strtoull(*cursor, cursor, 10);

	*out = (unsigned)number;
	return number <= UINT_MAX && *(*cursor)++ == end;
}

static bool parse_node(char *line, struct modrig_node *node)
{
	for (const char *at = line; *at; at++) {
		if ((unsigned char)*at > '~' || (*at < ' ' && *at != '\t'))
			return false;
	}
	node->module = line_word(&line);
	node->name = line_word(&line);

	char *numbers = line_word(&line);

	if (!numbers || line_word(&line))
		return false;
	node->type = *numbers++;
	return (node->type == 'c' || node->type == 'b') &&
	       take_number(&numbers, ':', &node->major) &&
	       take_number(&numbers, '\0', &node->minor);
}

static int read_nodes(struct modrig_tree *tree, const char *path, struct arena *arena,
		      struct list *nodes, struct modrig_error *err)
{
	static const struct line_syntax syntax = { 0 };
	struct lines lines = { .file = path, .syntax = &syntax, .reporter = &tree->reporter };
	char *contents;
	int status = file_read(path, arena, &contents, &lines.rest.size, err);

	if (file_is_absent(status)) {
		report_warning(&tree->reporter, "missing-index", NO_ORIGIN,
			       "%s not found - ignoring", path);
		return 0;
	}
	if (status < 0)
		return status;
	lines.rest.data = (const uint8_t *)contents;
	for (char *line; (line = lines_next(&lines));) {
		struct modrig_node *node = arena_new(arena, struct modrig_node);

		line = arena_strdup(arena, line);
		if (!node || !line)
			break;
		if (parse_node(line, node))
			list_add(arena, nodes, node);
		else
			report_warning(&tree->reporter, "bad-line", lines.origin,
				       "ignoring a line that is not MODULE NODE cMAJOR:MINOR");
	}
	return lines_finish(&lines, err);
}

int modrig_static_nodes(struct modrig_tree *tree, const struct modrig_nodes **out,
			struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list found = { 0 };
	const char *path = tree_file(tree, &arena, "modules.devname");
	int status = path ? read_nodes(tree, path, &arena, &found, err) : 0;
	struct modrig_nodes nodes = LIST_VIEW(found);

	return arena_publish(&arena, status, nodes, out, err);
}
