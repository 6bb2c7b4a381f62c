/* The line reader's own rules; what they mean for each kind of file is tested with that file. */
#include "format/lines.h"

#include "base/limits.h"
#include "format/name.h"
#include "tests/unit/unit.h"

/* As "NUMBER:line" with bars between. */
static const char *lines_of(const char *contents)
{
	static const char *const keywords[] = { "set", "run", NULL };
	static const struct line_syntax syntax = { keywords, keywords + 1, false };
	static const struct reporter reporter = { test_report, NULL };
	struct lines lines = {
		.rest = bytes_of(contents), .file = "f", .syntax = &syntax, .reporter = &reporter
	};
	struct text all = { 0 };

	for (const char *line; (line = lines_next(&lines));)
		text_printf(&all, "%s%u:%s", all.size ? "|" : "", lines.origin.line, line);
	assert_ok(lines_finish(&lines, &test_error));
	return text_finish(&all, test_arena);
}

static const struct {
	const char *contents, *lines;
} files[] = {
	{ "", "" },
	{ "a\n\n \t\n  b  ", "1:a|4:b" },
	{ "a\r\nb\rc\n", "1:a|2:b|3:c" },
	{ "a \\\n b\nc", "1:a  b|3:c" },
	{ "a\\", "1:a" },
	{ "a\\\\\nb", "1:a\\|2:b" },
	{ "a\\\\b\\c", "1:a\\bc" },
	{ "set a#b \"c # d\" # e", "1:set a#b \"c # d\"" },
	{ "run a # b", "1:run a # b" },
	{ "# a \\\n prose\nb", "3:b" },
};

TEST_EACH(lines_are_joined_trimmed_and_numbered, files)
{
	ck_assert_str_eq(lines_of(files[_i].contents), files[_i].lines);
	ck_assert_str_eq(test_findings(), "");
}

TEST(a_line_past_the_limit_is_dropped_whole)
{
	ck_assert_str_eq(
		lines_of(arena_printf(test_arena, "a\n%0*d \\\nrest\nb", (int)LIMIT_LINE_BYTES, 0)),
		"1:a|4:b");
	assert_contains(test_findings(), "long-line: f:2: ");
}

static const struct {
	const char *path, *module, *suffix;
} paths[] = {
	{ "a.dir/snd-pcm.ko", "snd_pcm", ".ko" },
	{ "x.ko.d/a.ko.zst", "a", ".ko.zst" },
	{ "a.ko.old", "a", NULL },
	{ "a.kops", "a", NULL },
	{ "", "", NULL },
};

TEST_EACH(a_path_gives_a_name_and_a_suffix, paths)
{
	ck_assert_str_eq(name_of_module(test_arena, paths[_i].path), paths[_i].module);
	ck_assert_pstr_eq(name_suffix(paths[_i].path), paths[_i].suffix);
}

TEST(an_alias_keeps_the_dashes_of_its_ranges)
{
	char alias[] = "a-b[0-2]-c";
	char unopened[] = "a]";
	char unclosed[] = "a[0-";

	ck_assert(alias_normalise(alias));
	ck_assert_str_eq(alias, "a_b[0-2]_c");
	ck_assert(!alias_normalise(unopened));
	ck_assert(!alias_normalise(unclosed));
}
