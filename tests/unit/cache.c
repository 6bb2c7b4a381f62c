#include "depgen/cache.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "sys/replace.h"
#include "tests/unit/unit.h"

#define FOLDER "cache"
#define CACHE_FILE FOLDER "/depmod.cache"

/* Keeps "facts of X" for the file that holds X, for each letter X. */
static void save(const char *letters, size_t limit)
{
	struct cache_item items[26];
	struct cache cache;
	size_t count = strlen(letters);

	for (size_t i = 0; i < count; i++)
		items[i] = (struct cache_item){
			cache_key_of((struct bytes){ (const uint8_t *)letters + i, 1 }, false),
			bytes_of(arena_printf(test_arena, "facts of %c", letters[i]))
		};
	mkdir(FOLDER, 0700);
	cache_open(&cache, FOLDER);
	cache_save(&cache, items, count, limit);
	cache_close(&cache);
}

/* The letters that are found, each of which must have its own facts. */
static const char *kept(void)
{
	struct text letters = { 0 };
	struct cache cache;
	struct bytes facts;

	cache_open(&cache, FOLDER);
	for (uint8_t letter = 'a'; letter != 'g'; letter++) {
		if (!cache_find(&cache, cache_key_of((struct bytes){ &letter, 1 }, false),
				test_arena, &facts))
			continue;
		ck_assert_str_eq(arena_copy(test_arena, facts.data, facts.size),
				 arena_printf(test_arena, "facts of %c", letter));
		text_add_char(&letters, (char)letter);
	}
	cache_close(&cache);
	return text_finish(&letters, test_arena);
}

static size_t file_size(void)
{
	struct stat about;

	ck_assert_int_eq(stat(CACHE_FILE, &about), 0);
	return (size_t)about.st_size;
}

TEST(keeps_older_items_and_each_once)
{
	ck_assert_str_eq(kept(), "");
	save("abc", LIMIT_CACHE_BYTES);

	size_t size = file_size();

	save("cca", LIMIT_CACHE_BYTES);
	ck_assert_uint_eq(file_size(), size);
	save("e", LIMIT_CACHE_BYTES);
	ck_assert_str_eq(kept(), "abce");
}

TEST(drops_the_least_recently_saved_at_its_limit)
{
	save("abc", LIMIT_CACHE_BYTES);

	size_t limit = file_size();

	save("dc", limit);
	ck_assert_str_eq(kept(), "acd");
	save("e", limit);
	ck_assert_str_eq(kept(), "cde");
	save("abcdef", limit);
	ck_assert_str_eq(kept(), "abc");
	ck_assert_uint_eq(file_size(), limit);
}

TEST(facts_with_crcs_have_keys_of_their_own)
{
	struct cache_key with = cache_key_of(bytes_of("a"), true);
	struct cache_key without = cache_key_of(bytes_of("a"), false);

	ck_assert_mem_ne(&with, &without, sizeof(with));
}

TEST(damage_anywhere_is_noticed)
{
	size_t size;

	save("ab", LIMIT_CACHE_BYTES);

	uint8_t *good = (uint8_t *)read_file(test_arena, CACHE_FILE, &size);

	for (size_t at = 0; at < size; at++) {
		good[at] ^= 0x10;
		write_bytes(CACHE_FILE, (struct bytes){ good, size });
		ck_assert_uint_lt(strlen(kept()), 2);
		good[at] ^= 0x10;
		write_bytes(CACHE_FILE, (struct bytes){ good, at });
		ck_assert_str_eq(kept(), "");
	}
	write_bytes(CACHE_FILE, (struct bytes){ good, size });
	ck_assert_str_eq(kept(), "ab");
}

static const struct {
	const char *path;
	mode_t mode;
} shared[] = { { CACHE_FILE, 0620 }, { CACHE_FILE, 0602 }, { FOLDER, 0770 }, { FOLDER, 01777 } };

TEST_EACH(what_others_can_write_is_not_trusted, shared)
{
	save("a", LIMIT_CACHE_BYTES);
	ck_assert_str_eq(kept(), "a");
	ck_assert_int_eq(chmod(shared[_i].path, shared[_i].mode), 0);
	ck_assert_str_eq(kept(), "");
}

TEST(saving_does_not_wait_for_another_run)
{
	struct replacement other = { .directory = FOLDER };

	save("a", LIMIT_CACHE_BYTES);
	assert_ok(replacement_begin(&other, &test_error));
	save("b", LIMIT_CACHE_BYTES);
	replacement_end(&other);
	ck_assert_str_eq(kept(), "a");
}

TEST(the_environment_chooses_the_directory)
{
	char *here = realpath(".", NULL);
	const char *home = arena_strdup(test_arena, here);
	bool is_root = geteuid() == 0;

	free(here);
	unsetenv("MODRIG_CACHE_DIR");
	unsetenv("XDG_CACHE_HOME");
	setenv("HOME", home, 1);
	ck_assert_str_eq(cache_directory(test_arena),
			 is_root ? CACHE_DIRECTORY
				 : arena_join(test_arena, home, "/.cache/modrig"));
	setenv("XDG_CACHE_HOME", home, 1);
	ck_assert_str_eq(cache_directory(test_arena),
			 is_root ? CACHE_DIRECTORY : arena_join(test_arena, home, "/modrig"));
	setenv("MODRIG_CACHE_DIR", "some/where", 1);
	ck_assert_str_eq(cache_directory(test_arena), "some/where");
	ck_assert(file_exists("some/where"));
}
