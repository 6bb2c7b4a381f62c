/* Arguments, one to a NUL-terminated string. The kernel must find each accepted one again. */
#include "base/str.h"
#include "format/params.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const struct list *settings, struct arena *arena)
{
	struct list again = { 0 };

	FUZZ_REQUIRE(params_add_string(arena, &again, params_join(arena, settings), NO_ORIGIN,
				       NULL) == 0);
	FUZZ_REQUIRE(again.count == settings->count);
	for (size_t i = 0; i < again.count; i++) {
		const struct modrig_setting *sent = settings->items[i];
		const struct modrig_setting *seen = again.items[i];

		FUZZ_REQUIRE(str_equal(sent->name, seen->name));
		FUZZ_REQUIRE(sent->value && seen->value ? str_equal(sent->value, seen->value)
							: sent->value == seen->value);
	}
}

void fuzz(struct bytes input, struct arena *arena)
{
	const char *text = arena_copy(arena, input.data, input.size);
	struct list arguments = { 0 };
	struct list passed = { 0 };
	struct list typed = { 0 };

	if (!text)
		return;
	for (const char *at = text; at < text + input.size; at += strlen(at) + 1)
		list_add(arena, &arguments, at);
	if (params_add_arguments(arena, &passed, (const void *)arguments.items, NULL) == 0)
		check_round_trip(&passed, arena);
	params_add_line(arena, &typed, text, NO_ORIGIN, &fuzz_reporter);
	check_round_trip(&typed, arena);
}
