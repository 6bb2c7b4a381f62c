#include "format/lines.h"

#include <strings.h>

#include "base/limits.h"

static bool is_space(int byte)
{
	return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f';
}

static void skip(struct bytes *text, size_t count)
{
	*text = (struct bytes){ text->data + count, text->size - count };
}

static int find_keyword(struct bytes text, const char *const *keywords)
{
	while (text.size && is_space(text.data[0]))
		skip(&text, 1);
	for (int i = 0; keywords && keywords[i]; i++) {
		size_t length = strlen(keywords[i]);

		if (text.size >= length && (text.size == length || is_space(text.data[length])) &&
		    strncasecmp((const char *)text.data, keywords[i], length) == 0)
			return i;
	}
	return -1;
}

int line_keyword(const char *word, const char *const *keywords)
{
	return find_keyword(bytes_of(word), keywords);
}

char *line_word(char **cursor)
{
	char *word = *cursor + strspn(*cursor, LINE_SPACES);
	char *end = word + strcspn(word, LINE_SPACES);

	*cursor = end + strspn(end, LINE_SPACES);
	*end = '\0';
	return *word ? word : NULL;
}

char *line_unquote(struct arena *arena, const char *word)
{
	size_t length = strlen(word);
	bool quoted = length > 2 && strchr("\"'", word[0]) && word[length - 1] == word[0];

	return arena_copy(arena, word + quoted, quoted ? length - 2 : length);
}

/* One physical line without its end, which is LF, CRLF or CR. */
static struct bytes take_physical_line(struct lines *lines)
{
	struct bytes *rest = &lines->rest;
	struct bytes line = { rest->data, 0 };

	while (line.size < rest->size && rest->data[line.size] != '\n' &&
	       rest->data[line.size] != '\r')
		line.size++;
	skip(rest, line.size);
	if (rest->size)
		skip(rest, bytes_start_with(*rest, "\r\n", 2) ? 2 : 1);
	lines->number++;

	/* Concatenated files have their marks in the middle. */
	if (bytes_start_with(line, BYTE_ORDER_MARK, 3))
		skip(&line, 3);
	if (memchr(line.data, '\0', line.size)) {
		if (!lines->warned_of_nul)
			report_warning(
				lines->reporter, "nul-bytes",
				(struct modrig_origin){ lines->file, lines->number },
				"ignoring lines that hold NUL bytes; if the file is UTF-16, save "
				"it as UTF-8");
		lines->warned_of_nul = true;
		line.size = 0;
	}
	return line;
}

/* Whether @line ends in a backslash that is not itself escaped; if so, cuts it off. */
static bool cut_continuation(struct bytes *line)
{
	size_t end = line->size;
	size_t backslashes = 0;

	while (end && is_space(line->data[end - 1]))
		end--;
	while (backslashes < end && line->data[end - 1 - backslashes] == '\\')
		backslashes++;
	if (backslashes % 2)
		line->size = end - 1;
	return backslashes % 2;
}

static bool has_content(const struct lines *lines, struct bytes line)
{
	while (line.size && is_space(line.data[0]))
		skip(&line, 1);
	return line.size && line.data[0] != '#' &&
	       !(line.data[0] == ';' && lines->syntax->semicolon_comments);
}

static bool looks_like_rule(const struct lines *lines, struct bytes line)
{
	if (lines->syntax->keywords)
		return find_keyword(line, lines->syntax->keywords) >= 0;
	return has_content(lines, line);
}

/* The quote that closes one at @at, or NULL. An apostrophe only opens a value. */
static char *closing_quote(const char *start, char *at)
{
	if (*at == '\'' && at > start && (at[-1] == '=' || is_space(at[-1])))
		return strchr(at + 1, '\'');
	return *at == '"' ? strchr(at + 1, '"') : NULL;
}

/* The length of a no-break space at @at, in UTF-8 or Latin-1; else 0. */
static size_t no_break_space(const char *start, const char *at)
{
	if (at[0] == '\xc2' && at[1] == '\xa0')
		return 2;
	return at[0] == '\xa0' && (at == start || !(at[-1] & 0x80));
}

/* Makes no-break spaces plain, up to where the comment or the line ends, which it returns. */
static char *find_comment(struct lines *lines, char *start)
{
	const char *content = NULL;
	bool warned = false;
	char *at = start;

	for (; *at; at++) {
		size_t odd_space = no_break_space(start, at);
		char *closing = closing_quote(start, at);

		if (odd_space && !warned)
			report_warning(lines->reporter, "no-break-space", lines->origin,
				       "reading a no-break space as a plain one; retype it");
		warned |= odd_space > 0;
		memset(at, ' ', odd_space);
		if (*at == '#' && (at == start || is_space(at[-1])) &&
		    (!content || find_keyword((struct bytes){ (const uint8_t *)content,
							      (size_t)(at - content) },
					      lines->syntax->command_keywords) < 0))
			break;
		if (*at == ';' && !content && lines->syntax->semicolon_comments)
			break;
		if (!content && !is_space(*at))
			content = at;
		if (closing)
			at = closing;
	}
	return at;
}

/* Drops each backslash and keeps the byte after it, as kmod does; and trims both ends. */
static char *tidy(char *line)
{
	char *end = line;

	for (const char *at = line + strspn(line, LINE_SPACES); *at; at++) {
		if (*at == '\\' && !*++at)
			break;
		*end++ = *at;
	}
	while (end > line && is_space(end[-1]))
		end--;
	*end = '\0';
	return line;
}

/* Where a physical line stands in the logical one, and in the file. */
struct piece_place {
	size_t offset;
	unsigned number;
};

static void warn_if_swallowed(const struct lines *lines, size_t comment, struct piece_place piece)
{
	if (comment < piece.offset)
		report_warning(lines->reporter, "swallowed-rule",
			       (struct modrig_origin){ lines->file, piece.number - 1 },
			       "this comment ends in a backslash, so line %u is part of it and is "
			       "ignored",
			       piece.number);
}

static char *take_logical_line(struct lines *lines)
{
	struct text *line = &lines->line;
	struct piece_place last_rule = { 0 };
	struct piece_place last_content = { 0 };
	bool continued = true;

	line->size = 0;
	lines->origin = (struct modrig_origin){ lines->file, lines->number + 1 };
	while (continued && lines->rest.size) {
		struct bytes piece = take_physical_line(lines);

		continued = cut_continuation(&piece);
		if (line->size && has_content(lines, piece))
			last_content = (struct piece_place){ line->size, lines->number };
		if (line->size && looks_like_rule(lines, piece))
			last_rule = last_content;
		if (line->size <= LIMIT_LINE_BYTES)
			text_add_bytes(line, piece.data, piece.size);
	}
	if (line->size > LIMIT_LINE_BYTES) {
		report_warning(lines->reporter, "long-line", lines->origin,
			       "ignoring a line longer than %u bytes", LIMIT_LINE_BYTES);
		return NULL;
	}
	if (line->failed || !line->size)
		return NULL;
	line->data[line->size] = '\0';

	size_t comment = (size_t)(find_comment(lines, line->data) - line->data);

	/* One '#' may be meant to disable a whole continued rule, but hardly the rest of one. */
	line->data[comment] = '\0';
	warn_if_swallowed(lines, comment,
			  line->data[strspn(line->data, LINE_SPACES)] ? last_content : last_rule);
	return tidy(line->data);
}

char *lines_next(struct lines *lines)
{
	while (lines->rest.size && !lines->line.failed) {
		char *line = take_logical_line(lines);

		if (line && *line)
			return line;
	}
	return NULL;
}

int lines_finish(struct lines *lines, struct modrig_error *err)
{
	bool failed = lines->line.failed;

	text_release(&lines->line);
	return failed ? fail_memory(err) : 0;
}
