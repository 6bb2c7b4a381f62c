/* The syntax of modprobe.d, and of the rules on the kernel command line. */
#pragma once

#include "base/list.h"
#include "format/lines.h"

#define RULE_KIND_COUNT (MODRIG_RULE_WEAKDEP + 1)
#define KERNEL_COMMAND_LINE "kernel command line"

extern const struct line_syntax rules_syntax;

/* Each function adds struct modrig_rule to @rules. Only memory can fail, which @arena records. */
struct rule_parser {
	struct arena *arena;
	struct list *rules;
	const struct reporter *reporter;
	bool from_module;
};

/* One line from lines_next(). If it is an `include`, returns its path, which points into @line. */
const char *rules_parse_line(const struct rule_parser *parser, char *line,
			     struct modrig_origin origin);

/* The MODULE.PARAMETER and modprobe.blacklist= words. */
void rules_parse_command_line(const struct rule_parser *parser, const char *text);

/* One line of BusyBox's /etc/modules/@module: parameters, or the word "blacklist". */
void rules_parse_options_file(const struct rule_parser *parser, const char *module,
			      const char *line, struct modrig_origin origin);
