/*
 * One file: the facts, most recently used first; a table of struct slot, sorted by key; and a
 * struct trailer. It is in the host's byte order, since another host would only see damage.
 */
#include "depgen/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/limits.h"
#include "base/table.h"
#include "depgen/facts.h"
#include "sys/file.h"
#include "sys/replace.h"

#define FILE_NAME "depmod.cache"
#define FORMAT "modrig " PACKAGE_VERSION ", cache 1, facts " FACTS_VERSION
#define WRITE_BYTES (256U << 10)

struct slot {
	struct cache_key key;
	uint64_t checksum;
	uint32_t offset, size;
};

struct trailer {
	uint64_t table_size;
	uint64_t checksum; /* Of the table and FORMAT. */
};

struct saver {
	struct replacement set;
	struct text pending;
	struct text table;
	struct table saved;
	struct arena arena;
	size_t offset;
	size_t room;
	bool failed;
};

static uint64_t table_checksum(struct bytes table)
{
	return XXH3_64bits_withSeed(table.data, table.size, XXH3_64bits(FORMAT, sizeof(FORMAT)));
}

struct cache_key cache_key_of(struct bytes file, bool with_crcs)
{
	XXH128_hash_t hash = XXH3_128bits_withSeed(file.data, file.size, with_crcs);
	struct cache_key key;

	memcpy(&key, &hash, sizeof(key));
	return key;
}

const char *cache_directory(struct arena *arena)
{
	const char *chosen = secure_getenv("MODRIG_CACHE_DIR");
	const char *xdg = secure_getenv("XDG_CACHE_HOME");
	const char *home = secure_getenv("HOME");

	if (!chosen || !*chosen) {
		if (geteuid() == 0)
			return CACHE_DIRECTORY;
		if (xdg && *xdg == '/')
			chosen = arena_join(arena, xdg, "/modrig");
		else if (home && *home == '/' && access(home, W_OK) == 0)
			chosen = arena_join(arena, home, "/.cache/modrig");
		else
			return NULL;
	}
	return chosen && directory_make(chosen, 0700, NULL) == 0 ? chosen : NULL;
}

static bool is_private(int fd)
{
	struct stat about;

	return fstat(fd, &about) == 0 && about.st_uid == geteuid() &&
	       !(about.st_mode & (S_IWGRP | S_IWOTH));
}

static void read_table(struct cache *cache)
{
	const struct source *file = &cache->file;
	uint64_t end = file->size - sizeof(struct trailer);
	struct trailer trailer;
	struct bytes table;

	if (file->size <= LIMIT_CACHE_BYTES &&
	    source_copy(file, end, sizeof(trailer), &trailer, NULL) == 0 &&
	    source_read(file, end - trailer.table_size, trailer.table_size, &cache->arena, &table,
			NULL) == 0 &&
	    table_checksum(table) == trailer.checksum)
		cache->table = table;
}

void cache_open(struct cache *cache, const char *directory)
{
	int fd = directory ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

	*cache = (struct cache){ .file.fd = -1 };
	if (fd < 0)
		return;
	if (is_private(fd)) {
		cache->directory = directory;
		if (file_open(fd, FILE_NAME, &cache->file, NULL) == 0 && is_private(cache->file.fd))
			read_table(cache);
	}
	close(fd);
}

void cache_close(struct cache *cache)
{
	if (cache->file.fd >= 0)
		close(cache->file.fd);
	arena_release(&cache->arena);
}

/* A slot starts with its key. */
static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct cache_key));
}

static bool read_slot(const struct cache *cache, const struct slot *slot, struct arena *arena,
		      struct bytes *out)
{
	struct bytes facts;

	if (source_read(&cache->file, slot->offset, slot->size, arena, &facts, NULL) < 0 ||
	    XXH3_64bits(facts.data, facts.size) != slot->checksum)
		return false;
	*out = facts;
	return true;
}

bool cache_find(const struct cache *cache, struct cache_key key, struct arena *arena,
		struct bytes *out)
{
	struct slot slot;
	size_t count = cache->table.size / sizeof(slot);
	const void *found =
		count ? bsearch(&key, cache->table.data, count, sizeof(slot), compare_keys) : NULL;

	return found && read_slot(cache, memcpy(&slot, found, sizeof(slot)), arena, out);
}

static void flush(struct saver *saver)
{
	saver->failed = saver->failed || saver->pending.failed ||
			replacement_write(&saver->set, 0, saver->pending.data, saver->pending.size,
					  NULL) < 0;
	saver->pending.size = 0;
}

/* Whether @key, which must last, is new to @saver and there is room for @size bytes. */
static bool admit(struct saver *saver, const struct cache_key *key, size_t size)
{
	void **place = table_place(&saver->arena, &saver->saved, (const char *)key, sizeof(*key));

	if (!place || *place || size + sizeof(struct slot) > saver->room)
		return false;
	*place = saver;
	saver->room -= size + sizeof(struct slot);
	return true;
}

static void save_item(struct saver *saver, struct cache_key key, struct bytes facts)
{
	struct slot slot = { key, XXH3_64bits(facts.data, facts.size), (uint32_t)saver->offset,
			     (uint32_t)facts.size };

	text_add_bytes(&saver->table, &slot, sizeof(slot));
	text_add_bytes(&saver->pending, facts.data, facts.size);
	saver->offset += facts.size;
	if (saver->pending.size >= WRITE_BYTES)
		flush(saver);
}

static int compare_offsets(const void *left, const void *right)
{
	const struct slot *a = left;
	const struct slot *b = right;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

static void save_older(struct saver *saver, const struct cache *cache)
{
	size_t count = cache->table.size / sizeof(struct slot);
	struct slot *slots = arena_array(&saver->arena, count, sizeof(*slots));
	struct arena scratch = { 0 };
	struct bytes facts;

	if (!slots || !count)
		return;
	memcpy(slots, cache->table.data, count * sizeof(*slots));
	qsort(slots, count, sizeof(*slots), compare_offsets);
	for (const struct slot *slot = slots; slot < slots + count && !saver->failed; slot++) {
		if (admit(saver, &slot->key, slot->size) &&
		    read_slot(cache, slot, &scratch, &facts))
			save_item(saver, slot->key, facts);
		arena_reset(&scratch);
	}
	arena_release(&scratch);
}

static void save_table(struct saver *saver)
{
	struct text *table = &saver->table;

	if (!table->size || table->failed)
		return;
	qsort(table->data, table->size / sizeof(struct slot), sizeof(struct slot), compare_keys);

	struct trailer trailer = { table->size, table_checksum((struct bytes){
							(uint8_t *)table->data, table->size }) };

	text_add_bytes(&saver->pending, table->data, table->size);
	text_add_bytes(&saver->pending, &trailer, sizeof(trailer));
	flush(saver);
	if (!saver->failed)
		replacement_commit(&saver->set, 1, NULL);
}

void cache_save(const struct cache *cache, const struct cache_item *items, size_t count,
		size_t limit)
{
	struct replacement_file file = { .name = FILE_NAME };
	struct saver saver = {
		.set = { .directory = cache->directory,
			 .files = &file,
			 .count = 1,
			 .mode = 0600,
			 .expendable = true },
		.room = limit - sizeof(struct trailer),
	};

	if (!cache->directory || replacement_begin(&saver.set, NULL) < 0)
		return;
	for (const struct cache_item *item = items; item < items + count; item++) {
		if (item->facts.size && admit(&saver, &item->key, item->facts.size))
			save_item(&saver, item->key, item->facts);
	}
	save_older(&saver, cache);
	save_table(&saver);
	replacement_end(&saver.set);
	text_release(&saver.pending);
	text_release(&saver.table);
	arena_release(&saver.arena);
}
