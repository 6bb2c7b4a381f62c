/* A binary index. If it is whole, the pruned search must find what trying every key finds. */
#include <fnmatch.h>

#include "format/trie.h"
#include "tests/fuzz/fuzz.h"

struct tally {
	const char *name;
	size_t matches;
	bool is_comparable;
};

static int try_key(void *data, const char *key, const char *value, uint32_t priority)
{
	struct tally *tally = data;

	(void)priority;
	fuzz_touch(value);
	tally->matches += fnmatch(key, tally->name, 0) == 0;
	/* Before the first wildcard the search takes a backslash literally, as kmod's does. */
	tally->is_comparable &= !strchr(key, '\\');
	return 0;
}

void fuzz(struct bytes input, struct arena *arena)
{
	static const char *const names[] = { "", "base", "symbol:base_call", "a*b?[c]",
					     "pci:v00008086d00001234sv0sd0bc02sc00i00" };
	const struct source source = source_of_memory("input", input);
	struct trie *trie;

	if (trie_open(&source, &trie, NULL) < 0)
		return;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct tally tally = { names[i], 0, true };
		struct list exact = { 0 };
		struct list matched = { 0 };

		trie_find(trie, names[i], arena, &exact, NULL);
		trie_match(trie, names[i], arena, &matched, NULL);
		if (trie_each(trie, try_key, &tally, NULL) == 0 && tally.is_comparable)
			FUZZ_REQUIRE(matched.count == tally.matches);
	}
	trie_close(trie);
}
