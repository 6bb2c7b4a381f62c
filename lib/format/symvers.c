#include "format/symvers.h"

#include <stdlib.h>

#include "base/str.h"
#include "format/lines.h"

#define SEPARATORS " \t\r"

static struct listed_export *add(struct arena *arena, struct list *exports, const char *name,
				 const char *owner)
{
	struct listed_export *export = arena_new(arena, struct listed_export);

	if (!list_add(arena, exports, export))
		return NULL;
	*export = (struct listed_export){ .symbol.name = name, .owner = owner };
	return export;
}

static size_t split(char *line, char **fields, size_t most)
{
	char *rest = NULL;
	size_t count = 0;

	while (count < most && (fields[count] = strtok_r(count ? NULL : line, SEPARATORS, &rest)))
		count++;
	return count;
}

/* CRC, symbol, owner, kind and namespace; but early 5.4 has the namespace third. */
static bool parse_symvers_line(char *line, struct arena *arena, struct list *exports)
{
	char *fields[5] = { 0 };
	size_t count = split(line, fields, 5);
	char *end;

	if (count < 3 || !str_after(fields[0], "0x"))
		return count == 0;

	unsigned long long crc = strtoull(fields[0], &end, 16);
	bool shifted = count == 5 && !str_after(fields[3], "EXPORT_");
	const char *owner = fields[2 + shifted];
	const char *kind = fields[3 + shifted];
	struct listed_export *export =
		add(arena, exports, fields[1], str_equal(owner, "vmlinux") ? NULL : owner);

	if (export) {
		export->symbol.crc = (uint32_t)crc;
		export->symbol.has_crc = crc != 0; /* As all are without modversions. */
		export->symbol.gpl_only = kind && str_ends_with(kind, "_GPL");
		export->symbol.name_space = fields[shifted ? 2 : 4];
	}
	return !*end && (!kind || str_after(kind, "EXPORT_") || str_equal(kind, "(unknown)"));
}

int symvers_parse(const char *path, char *text, struct arena *arena, struct list *exports,
		  struct modrig_error *err)
{
	unsigned number = 1;

	if (str_after(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	for (char *line; (line = strsep(&text, "\n")); number++) {
		if (!parse_symvers_line(line, arena, exports))
			return fail(err, EINVAL, "%s:%u: not a line of a Module.symvers", path,
				    number);
	}
	return arena_check(arena, err);
}

/*
 * The kernel's GPL-only table follows the plain one, and each is sorted by name. The marker between
 * them shares an address with an entry and so may stand on either side of it; the fall in the
 * names shows the place exactly.
 */
void symbol_map_parse(char *text, struct arena *arena, struct list *exports)
{
	bool has_gpl_table = strstr(text, " __start___ksymtab_gpl") != NULL;
	const char *start = text;
	const char *previous = "";
	unsigned falls = 0;

	while (text && (text = strstr(text, "__ksymtab_"))) {
		/* Some architectures put one more underscore before every C name. */
		size_t before = (size_t)(text - start);
		bool starts_name = (before > 0 && text[-1] == ' ') ||
				   (before > 1 && text[-1] == '_' && text[-2] == ' ');
		char *rest = strsep(&text, "\n") + strlen("__ksymtab_");
		char *fields[2] = { 0 };

		if (!starts_name || !split(rest, fields, 2))
			continue;

		char *owner = fields[1] && fields[1][0] == '[' ? fields[1] + 1 : NULL;
		struct listed_export *export = add(arena, exports, fields[0], owner);

		if (owner) {
			owner[strcspn(owner, "]")] = '\0';
		} else if (export) {
			falls += strcmp(fields[0], previous) < 0;
			previous = fields[0];
			export->symbol.gpl_only = has_gpl_table && falls > 0;
		}
	}
	/* In any other order, such as by name alone, the place of an entry says nothing. */
	LIST_EACH(struct listed_export *, export, exports)
		export->symbol.gpl_only &= falls == 1;
}
