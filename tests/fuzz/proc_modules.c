/* /proc/modules. */
#include "sys/running.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct bytes input, struct arena *arena)
{
	char *text = arena_copy(arena, input.data, input.size);
	struct list modules = { 0 };

	if (text)
		running_parse_modules(text, arena, &modules);
	LIST_EACH(const struct modrig_loaded *, module, &modules) {
		FUZZ_REQUIRE(module->name[0] && module->references >= REFERENCES_UNKNOWN);
		fuzz_touch(module->taints);
		for (size_t i = 0; i < module->holders.count; i++)
			fuzz_touch(module->holders.items[i]);
	}
}
