/* modprobe.d and the kernel command line. What is accepted must be sound for the kernel. */
#include "format/params.h"
#include "format/rules.h"
#include "tests/fuzz/fuzz.h"

static void check_rule(const struct modrig_rule *rule)
{
	const char *cursor = rule->value;
	struct param_token token;
	size_t count = 0;

	fuzz_touch(rule->name);
	fuzz_touch(rule->value);
	if (rule->kind != MODRIG_RULE_OPTIONS)
		return;
	for (; params_next(&cursor, &token); count++)
		FUZZ_REQUIRE(!token.unclosed);
	FUZZ_REQUIRE(count == rule->settings.count);
}

void fuzz(struct bytes input, struct arena *arena)
{
	struct lines lines = {
		.rest = input, .file = "input", .syntax = &rules_syntax, .reporter = &fuzz_reporter
	};
	struct list rules = { 0 };
	const struct rule_parser parser = { arena, &rules, &fuzz_reporter, false };
	const char *text = arena_copy(arena, input.data, input.size);

	for (char *line; (line = lines_next(&lines));)
		fuzz_touch(rules_parse_line(&parser, line, lines.origin));
	lines_finish(&lines, NULL);
	if (text)
		rules_parse_command_line(&parser, text);
	LIST_EACH(const struct modrig_rule *, rule, &rules)
		check_rule(rule);
}
