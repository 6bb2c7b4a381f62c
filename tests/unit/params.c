/* The kernel's parameter syntax and types. */
#include "format/params.h"

#include "check/param_types.h"
#include "tests/unit/unit.h"

static const struct {
	const char *text, *name, *value, *rest;
} tokens[] = {
	{ " a=1\tb", "a", "1", "\tb" },
	{ "a", "a", NULL, "" },
	{ "a= b", "a", "", " b" },
	{ "a=b=c", "a", "b=c", "" },
	{ "==1", "=", "1", "" },
	{ "a=\"x y\" b", "a", "x y", " b" },
	{ "\"a=x y\" b", "a", "x y", " b" },
	{ "a=x\"y z\"", "a", "x\"y z\"", "" },
	{ "a='x y'", "a", "'x", " y'" },
	{ "a=x\\ y", "a", "x\\", " y" },
	{ "a=\"x y", "a", "x y", "" },
	{ "a=\xc3\xa0", "a", "\xc3", "\xa0" },
};

static const char *string_of(struct bytes bytes)
{
	return bytes.data ? arena_copy(test_arena, bytes.data, bytes.size) : NULL;
}

TEST_EACH(tokens_are_the_kernels, tokens)
{
	const char *cursor = tokens[_i].text;
	struct param_token token;

	ck_assert(params_next(&cursor, &token));
	ck_assert_pstr_eq(string_of(token.name), tokens[_i].name);
	ck_assert_pstr_eq(string_of(token.value), tokens[_i].value);
	ck_assert_str_eq(cursor, tokens[_i].rest);
}

/* The same sequence with any C library. */
static unsigned draw(uint32_t *state, size_t below)
{
	*state = *state * 1664525 + 1013904223;
	return (unsigned)((*state >> 16) % below);
}

static const char *draw_value(uint32_t *state)
{
	static const char *const pieces[] = { "a",  "1",  " ",  "\t",       "\n",
					      "\"", "\"", "'",  "=",        "#",
					      "\\", ",",  "--", "\xc3\xa0", "\xc3\xa9" };
	const char *value = "";

	for (unsigned count = draw(state, 8); count; count--)
		value = arena_join(test_arena, value, pieces[draw(state, COUNT_OF(pieces))]);
	return value;
}

/* Asks the fake kernel, whose tokenizer is its own. */
static void assert_arrives(const char *string, const char *value)
{
	static const char modinfo[] = "parmtype=a:charp\0parmtype=z:charp";
	struct fake fake = { 0 };

	fake_lock(&fake);
	fake_set_parameters(&fake, "m", (struct bytes){ (const uint8_t *)modinfo, sizeof(modinfo) },
			    string);
	fake_leave(&fake, 0);
	ck_assert_str_eq(contents_of("kernel/sys/module/m/parameters/a"),
			 arena_join(test_arena, value, "\n"));
}

static void assert_next_token(const char **cursor, const char *name, const char *value)
{
	struct param_token token;

	ck_assert(params_next(cursor, &token));
	ck_assert_pstr_eq(string_of(token.name), name);
	ck_assert_pstr_eq(string_of(token.value), value);
}

TEST_TIMES(any_accepted_value_survives, 4)
{
	uint32_t state = (uint32_t)_i + 1;
	unsigned accepted = 0;

	for (unsigned round = 0; round < 2000; round++) {
		const char *value = draw_value(&state);
		const char *arguments[] = { arena_join(test_arena, "a=", value), NULL };
		struct list settings = { 0 };
		struct list again = { 0 };

		if (params_add_arguments(test_arena, &settings, arguments, NULL) < 0) {
			ck_assert_msg(strchr(value, '"'), "'%s' was refused", value);
			continue;
		}
		ck_assert_uint_eq(settings.count, 1);

		const struct modrig_setting *setting = settings.items[0];
		const char *string = arena_join(test_arena, setting->text, " z=1");
		const char *cursor = string;

		/* A value that the caller has quoted loses that one pair. */
		if (!str_equal(setting->value, value))
			ck_assert_str_eq(arena_join(test_arena, "\"", setting->value, "\""), value);
		assert_next_token(&cursor, "a", setting->value);
		assert_next_token(&cursor, "z", "1");
		if (accepted++ % 16 == 0)
			assert_arrives(string, setting->value);

		/* An install command hands it to a second modprobe. */
		arguments[0] = setting->text;
		assert_ok(params_add_arguments(test_arena, &again, arguments, &test_error));
		ck_assert_str_eq(params_join(test_arena, &again), setting->text);
	}
	ck_assert_uint_gt(accepted, 1000);
}

static const struct {
	const char *type, *value;
	bool accepted;
} values[] = {
	{ "byte", "255", true },
	{ "byte", "256", false },
	{ "short", "-32768", true },
	{ "short", "32768", false },
	{ "int", "+0x7fffffff\n", true },
	{ "int", "08", false },
	{ "int", "0b1", false },
	{ "int", " 1", false },
	{ "int", "", false },
	{ "int", NULL, false },
	{ "uint", "-0", false },
	{ "long", "-9223372036854775808", true },
	{ "long", "9223372036854775808", false },
	{ "ullong", "18446744073709551615", true },
	{ "ullong", "18446744073709551616", false },
	{ "bool", NULL, true },
	{ "bool", "OFF", true },
	{ "bool", "o", false },
	{ "bool", "", false },
	{ "invbool", NULL, false },
	{ "string", "", true },
	{ "charp", NULL, false },
	{ "array of int", "1,-2", true },
	{ "array of int", "1,", false },
	{ "array of bool", NULL, false },
	{ "array of own", "anything", true },
	{ NULL, NULL, true },
};

TEST_EACH(types_accept_what_the_kernel_does, values)
{
	struct param_type type = param_type_named(values[_i].type, true);

	ck_assert_int_eq(param_type_accepts(&type, values[_i].value), values[_i].accepted);
}
