/* Messages to standard error or syslog, and text that is safe to show on a terminal. */
#include <stdarg.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "cli/cli.h"

#define MESSAGE_BYTES 4096

static const struct {
	char label[8];
	char colour[6];
	uint8_t priority;
} levels[] = {
	[CLI_FATAL] = { "FATAL", "\033[31m", LOG_CRIT },
	[CLI_ERROR] = { "ERROR", "\033[31m", LOG_ERR },
	[CLI_WARNING] = { "WARNING", "\033[33m", LOG_WARNING },
	[CLI_NOTE] = { "NOTE", "\033[36m", LOG_NOTICE },
};

static const char *tool_name = "modrig";
static bool quiet;
static bool to_syslog;

void cli_set_name(const char *name)
{
	tool_name = name;
}

void cli_set_quiet(void)
{
	quiet = true;
}

void cli_set_syslog(void)
{
	to_syslog = true;
}

bool cli_is_quiet(void)
{
	return quiet;
}

bool cli_use_colour(FILE *stream)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
	       isatty(fileno(stream));
}

size_t cli_printable_length(const char *text)
{
	const unsigned char *at = (const unsigned char *)text;

	if (at[0] < 0x80)
		return at[0] >= ' ' && at[0] != 0x7f;
	if (at[0] < 0xc2 || at[0] > 0xf4 || (at[0] == 0xc2 && at[1] < 0xa0))
		return 0;
	/* Overlong forms, surrogates, and what lies beyond Unicode. */
	if ((at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xed && at[1] > 0x9f) ||
	    (at[0] == 0xf0 && at[1] < 0x90) || (at[0] == 0xf4 && at[1] > 0x8f))
		return 0;

	size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;

	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
	}
	return length;
}

/* Copies as much of @text as fits, spelling out controls but for @allowed; returns the rest. */
static const char *make_visible(char *to, size_t size, const char *text, const char *allowed)
{
	const char *last = to + size - sizeof("\\xff");

	while (*text && to <= last) {
		size_t length = strchr(allowed, *text) ? 1 : cli_printable_length(text);

		if (length) {
			memcpy(to, text, length);
			to += length;
			text += length;
		} else {
			to += snprintf(to, sizeof("\\xff"), "\\x%02x", (unsigned char)*text++);
		}
	}
	*to = '\0';
	return text;
}

static void print_visible(const char *text, const char *allowed)
{
	char piece[256];

	while (*text) {
		text = make_visible(piece, sizeof(piece), text, allowed);
		fputs(piece, stdout);
	}
}

void cli_print(const char *text)
{
	static int is_terminal = -1;

	if (is_terminal < 0)
		is_terminal = isatty(STDOUT_FILENO);
	if (is_terminal)
		print_visible(text, "\t\n");
	else
		fputs(text, stdout);
}

void cli_print_inline(const char *text)
{
	print_visible(text, "");
}

void cli_message(enum cli_level level, const char *format, ...)
{
	char raw[MESSAGE_BYTES];
	char text[MESSAGE_BYTES];
	va_list arguments;

	if (quiet)
		return;
	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	make_visible(text, sizeof(text), raw, "\t");

	if (to_syslog) {
		openlog(tool_name, LOG_CONS, LOG_DAEMON);
		syslog(levels[level].priority, "%s: %s", levels[level].label, text);
		closelog();
		return;
	}

	bool colour = cli_use_colour(stderr);

	/* Results and messages stay in order when both go to one place. */
	fflush(stdout);
	fprintf(stderr, "%s: %s%s:%s %s\n", tool_name, colour ? levels[level].colour : "",
		levels[level].label, colour ? "\033[0m" : "", text);
}

int cli_fail(const struct modrig_error *err)
{
	cli_message(CLI_ERROR, "%s", err->message);
	return EXIT_FAILURE;
}

int cli_fail_memory(void)
{
	cli_message(CLI_ERROR, "out of memory");
	return EXIT_FAILURE;
}

void cli_report(void *unused, const struct modrig_finding *finding)
{
	enum cli_level level = finding->level == MODRIG_LEVEL_ERROR     ? CLI_ERROR
			       : finding->level == MODRIG_LEVEL_WARNING ? CLI_WARNING
									: CLI_NOTE;
	const char *file = finding->origin.file;
	char line[sizeof(":4294967295")] = "";

	(void)unused;
	if (file && finding->origin.line)
		snprintf(line, sizeof(line), ":%u", finding->origin.line);
	cli_message(level, "%s%s%s%s", file ? file : "", line, file ? ": " : "", finding->message);
	if (finding->advice)
		cli_message(CLI_NOTE, "%s", finding->advice);
}
