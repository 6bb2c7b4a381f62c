/* Module.symvers, System.map and /proc/kallsyms. */
#include "format/symvers.h"

#include "tests/fuzz/fuzz.h"

void fuzz(struct bytes input, struct arena *arena)
{
	char *symvers = arena_copy(arena, input.data, input.size);
	char *map = arena_copy(arena, input.data, input.size);
	struct list exports = { 0 };
	struct modrig_error err;

	if (!symvers || !map)
		return;
	symvers_parse("input", symvers, arena, &exports, &err);
	symbol_map_parse(map, arena, &exports);
	LIST_EACH(const struct listed_export *, export, &exports) {
		FUZZ_REQUIRE(export->symbol.name[0]);
		fuzz_touch(export->symbol.name);
		fuzz_touch(export->symbol.name_space);
		fuzz_touch(export->owner);
	}
}
