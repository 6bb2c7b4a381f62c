/* What the front-ends share: start-up, messages and common options. */
#pragma once

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "modrig.h"

#define CLI_MOST_JOBS 256
#define CLI_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))

/* A front-end is a function, so that one binary can hold several. */
typedef int (*cli_tool_fn)(int argc, char **argv);

int depmod_main(int argc, char **argv);
int insmod_main(int argc, char **argv);
int lsmod_main(int argc, char **argv);
int modinfo_main(int argc, char **argv);
int modprobe_main(int argc, char **argv);
int modrig_main(int argc, char **argv);
int rmmod_main(int argc, char **argv);

/*
 * Runs @tool, whose messages start with @name, and returns its exit status: a failure if standard
 * output could not be written. Closed standard descriptors are plugged first.
 */
int cli_run(const char *name, cli_tool_fn tool, int argc, char **argv);

enum cli_level {
	CLI_FATAL,
	CLI_ERROR,
	CLI_WARNING,
	CLI_NOTE
};

/* Prints "NAME: LEVEL: text", with control characters made visible. Nothing here exits. */
void cli_message(enum cli_level level, const char *format, ...) CLI_PRINTF(2, 3);

/* Both print an error, and return EXIT_FAILURE. */
int cli_fail(const struct modrig_error *err);
int cli_fail_memory(void);

/* A modrig_report_fn that prints findings as messages. */
void cli_report(void *unused, const struct modrig_finding *finding);

void cli_set_name(const char *name);
void cli_set_quiet(void);
void cli_set_syslog(void);
bool cli_is_quiet(void);

/* Writes text from a module or a file; on a terminal, control characters are made visible. */
void cli_print(const char *text);

/* The same for text that must stay on one line: they are made visible wherever it goes. */
void cli_print_inline(const char *text);

/* The length of the character at @text, or 0 if it is a control or not UTF-8. */
size_t cli_printable_length(const char *text);

/* "error", "warning" or "note". */
static inline const char *cli_level_name(enum modrig_level level)
{
	return level == MODRIG_LEVEL_ERROR     ? "error"
	       : level == MODRIG_LEVEL_WARNING ? "warning"
					       : "note";
}

/* Whether @stream is a terminal that wants colour. */
bool cli_use_colour(FILE *stream);

/* Opens a tree that reports through cli_report() unless quiet. On failure says why; gives NULL. */
struct modrig_tree *cli_open_tree(struct modrig_tree_options options);

/* Reads the argument of @option as a number up to @most, or says why not. */
bool cli_number(const char *option, const char *text, unsigned most, unsigned *out);

static inline bool cli_jobs(const char *text, unsigned *out)
{
	return cli_number("-j", text, CLI_MOST_JOBS, out);
}

/* Both print, and return EXIT_SUCCESS. */
int cli_version(void);
int cli_help(const char *text);

/* The operands from @first on, as the library takes them. */
static inline const char *const *cli_list(char **first)
{
	return (const char *const *)(void *)first;
}
