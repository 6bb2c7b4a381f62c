/* The depmod cache file, and the facts that it holds, in case damage should pass the checksums. */
#include <fcntl.h>
#include <unistd.h>

#include "depgen/cache.h"
#include "depgen/facts.h"
#include "format/records.h"
#include "sys/file.h"
#include "tests/fuzz/fuzz.h"

static void read_facts(struct bytes facts)
{
	struct modrig_symbol symbol;

	for (enum fact kind = 0; kind < FACT_COUNT; kind++) {
		struct bytes part = facts_part(facts, kind);

		while (kind <= FACT_IMPORTS && facts_next_symbol(&part, &symbol))
			fuzz_touch(symbol.name);
		for (const char *record; (record = records_next(&part));)
			fuzz_touch(record);
	}
}

/* Uses the current directory, which must be private. */
void fuzz(struct bytes input, struct arena *arena)
{
	int fd = open("depmod.cache", O_WRONLY | O_CREAT, 0600);
	struct cache_key key;
	struct cache cache;
	struct bytes facts;

	FUZZ_REQUIRE(fd >= 0 && file_write_all(fd, "cache", input.data, input.size, NULL) == 0);
	FUZZ_REQUIRE(ftruncate(fd, (off_t)input.size) == 0 && close(fd) == 0);
	cache_open(&cache, ".");
	FUZZ_REQUIRE(cache.directory);
	for (size_t at = 0; at + sizeof(key) <= cache.table.size; at += sizeof(key)) {
		memcpy(&key, cache.table.data + at, sizeof(key));
		if (cache_find(&cache, key, arena, &facts))
			read_facts(facts);
	}
	cache_close(&cache);
	read_facts(input);
}
