/*
 * The line reader for every kind of configuration file. It deals with line ends, byte order
 * marks, continuations, backslashes and comments, and warns of what it cannot make sense of.
 */
#pragma once

#include "base/bytes.h"
#include "base/report.h"
#include "base/text.h"

struct line_syntax {
	/* The words that start a rule; NULL in a list of names, where any word does. */
	const char *const *keywords;
	/* Those whose line is a shell command, in which '#' is the shell's business; or NULL. */
	const char *const *command_keywords;
	bool semicolon_comments;
};

/* Set the first four fields and zero the rest. */
struct lines {
	struct bytes rest;
	const char *file;
	const struct line_syntax *syntax;
	const struct reporter *reporter;

	struct modrig_origin origin; /* Where the line last returned began. */
	unsigned number;
	bool warned_of_nul;
	struct text line;
};

/* The next line that has content, trimmed; the caller may change it. NULL at the end. */
char *lines_next(struct lines *lines);

/* Releases @lines. Returns -ENOMEM if that is why it ended. */
int lines_finish(struct lines *lines, struct modrig_error *err);

/* Cuts the next word off *@cursor, which then points at the word after it. NULL at the end. */
char *line_word(char **cursor);

/* A copy of @word without a pair of quotes around it. */
char *line_unquote(struct arena *arena, const char *word);

/* The position of @word among the lower-case @keywords, whatever its own case; or -1. */
int line_keyword(const char *word, const char *const *keywords);

#define LINE_SPACES " \t\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
