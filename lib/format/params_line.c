/* Parameters as people type them in files, turned into items for the kernel's syntax. */
#include <ctype.h>

#include "base/str.h"
#include "format/lines.h"
#include "format/params.h"

struct line_parser {
	struct arena *arena;
	const char *at;
	struct modrig_origin origin;
	const struct reporter *reporter;
};

static const char *skip_spaces(const char *at)
{
	return at + strspn(at, LINE_SPACES);
}

static const char *skip_word(const char *at)
{
	return at + strcspn(at, LINE_SPACES);
}

/* U+2018 to U+201F, in UTF-8 or Windows-1252. */
static bool is_curly_quote(const char *text)
{
	const uint8_t *at = (const uint8_t *)text;

	return (at[0] >= 0x91 && at[0] <= 0x94) ||
	       (at[0] == 0xe2 && at[1] == 0x80 && at[2] >= 0x98 && at[2] <= 0x9f);
}

static bool starts_assignment(const char *word)
{
	size_t length = strcspn(word, LINE_SPACES "=\"'");

	return length && *skip_spaces(word + length) == '=';
}

/* Whether @word cannot be meant as a parameter's name. */
static bool is_plainly_value(const char *word)
{
	static const char *const booleans[] = { "y", "n", "yes", "no", "on", "off", NULL };

	return *word && !starts_assignment(word) &&
	       (!(isalpha((uint8_t)*word) || *word == '_') || line_keyword(word, booleans) >= 0);
}

/* Where a word ends if its double quotes all close; else NULL. */
static const char *skip_quoted_word(const char *at)
{
	while (*(at += strcspn(at, LINE_SPACES "\"")) == '"') {
		at = strchr(at + 1, '"');
		if (!at)
			return NULL;
		at++;
	}
	return at;
}

/* Warns, and skips from @start over the words that were probably meant as its value. */
static const char *drop(struct line_parser *parser, const char *start, const char *value,
			const char *kind, const char *cause)
{
	const char *end = skip_word(value);

	while (*skip_spaces(end) && !starts_assignment(skip_spaces(end)) &&
	       !(end - value > 3 && is_curly_quote(end - 3)))
		end = skip_word(skip_spaces(end));
	report_warning(parser->reporter, kind, parser->origin, "ignoring '%.*s': %s",
		       (int)(end - start), start, cause);
	parser->at = end;
	return NULL;
}

/* Where the value starts after the '=' at @equals; it may be empty. */
static const char *find_value(const struct line_parser *parser, const char *start,
			      const char *equals)
{
	const char *next = skip_spaces(equals + 1);
	bool spaced_before = equals > start && strchr(LINE_SPACES, equals[-1]);

	if (next == equals + 1 || !*next || starts_assignment(next))
		return equals + 1;
	if (spaced_before || is_plainly_value(next))
		return next;
	report_warning(
		parser->reporter, "ambiguous-value", parser->origin,
		"reading '%.*s' as an empty value and a second parameter; remove the space if "
		"it is one",
		(int)(skip_word(next) - start), start);
	return equals + 1;
}

/* The value at @value, with any quoting as the kernel wants it; NULL if it has been dropped. */
static const char *take_value(struct line_parser *parser, const char *start, const char *value)
{
	const char *end = *value == '\'' ? strchr(value + 1, '\'') : skip_quoted_word(value);
	struct text joined = { 0 };

	if (is_curly_quote(value))
		return drop(parser, start, value, "curly-quote", "retype its curly quotes as \"");
	if (!end)
		return drop(parser, start, value, "unclosed-quote", "its quote is never closed");
	if (*value == '\'') {
		if (skip_word(end) != end + 1)
			return drop(parser, start, value, "unclosed-quote",
				    "its quote is not closed at the end of the value");
		parser->at = end + 1;
		return arena_printf(parser->arena, "\"%.*s\"", (int)(end - value - 1), value + 1);
	}
	text_add_bytes(&joined, value, (size_t)(end - value));
	/* An array typed as "1, 2, 3". */
	while (end > value && end[-1] == ',' && is_plainly_value(skip_spaces(end))) {
		value = skip_spaces(end);
		end = skip_word(value);
		text_add_bytes(&joined, value, (size_t)(end - value));
	}
	parser->at = end;
	return text_finish(&joined, parser->arena);
}

static const char *take_item(struct line_parser *parser)
{
	const char *start = parser->at;

	if (*start != '=' && !starts_assignment(start))
		return take_value(parser, start, start);

	const char *name = arena_copy(parser->arena, start, strcspn(start, LINE_SPACES "="));
	const char *value = find_value(parser, start, strchr(start, '='));

	return arena_join(parser->arena, name, "=", take_value(parser, start, value));
}

void params_add_line(struct arena *arena, struct list *settings, const char *line,
		     struct modrig_origin origin, const struct reporter *reporter)
{
	struct line_parser parser = { arena, line, origin, reporter };
	struct modrig_error problem;

	while (*(parser.at = skip_spaces(parser.at))) {
		const char *item = take_item(&parser);

		if (item && params_add_item(arena, settings, item, origin, &problem) == -EINVAL)
			report_warning(reporter, "bad-parameter", origin, "%s; ignoring it",
				       problem.message);
	}
}
