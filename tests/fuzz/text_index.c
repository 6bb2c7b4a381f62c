/* The text indexes, and modules.builtin.modinfo. */
#include "tests/fuzz/fuzz.h"
#include "tree/index_text.h"
#include "tree/tree.h"

void fuzz(struct bytes input, struct arena *arena)
{
	for (enum modrig_index which = 0; which < INDEX_COUNT; which++) {
		char *contents = arena_copy(arena, input.data, input.size);
		struct patterns entries = { 0 };
		struct list found = { 0 };

		if (!contents || index_text_parse(which, "input", contents, input.size, arena,
						  &entries, NULL) < 0)
			continue;
		patterns_match(&entries, "pci:v00008086d00001234", arena, &found);
		LIST_EACH(const struct pattern *, entry, &entries.all) {
			fuzz_touch(entry->key);
			fuzz_touch(entry->value);
			FUZZ_REQUIRE(which != MODRIG_INDEX_DEP || index_dep_colon(entry->value));
		}
	}
}
