#include <stdatomic.h>

#include "base/options.h"
#include "base/patterns.h"
#include "base/pool.h"
#include "tests/unit/unit.h"

static const struct {
	uint64_t offset;
	bool ok;
	uint32_t big, little;
} words[] = {
	{ 1, true, 0xff020304, 0x040302ff },
	{ 2, false, 0, 0 },
	{ 6, false, 0, 0 },
	{ UINT64_MAX - 1, false, 0, 0 },
};

TEST_EACH(a_word_is_read_only_within_bounds, words)
{
	static const uint8_t data[] = { 0, 0xff, 2, 3, 4 };
	struct bytes in = { data, sizeof(data) };
	uint32_t big = 0;
	uint32_t little = 0;

	ck_assert(bytes_u32(in, words[_i].offset, true, &big) == words[_i].ok);
	ck_assert(bytes_u32(in, words[_i].offset, false, &little) == words[_i].ok);
	ck_assert_uint_eq(big, words[_i].big);
	ck_assert_uint_eq(little, words[_i].little);
}

TEST(a_string_must_end_inside_its_range)
{
	struct bytes in = { (const uint8_t *)"ab\0cd", 5 };

	ck_assert_str_eq(bytes_string(in, 1), "b");
	ck_assert_ptr_null(bytes_string(in, 3));
	ck_assert_ptr_null(bytes_string(in, 5));
}

TEST(an_arena_keeps_what_it_gave_while_it_grows)
{
	struct list all = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < 20000; i++)
		list_add(test_arena, &all, arena_printf(test_arena, "%zu", i));
	LIST_EACH(const char *, text, &all)
		count += str_equal(text, arena_printf(test_arena, "%zu", count));
	ck_assert_uint_eq(count, 20000);
	ck_assert_ptr_null(all.items[all.count]);
}

TEST(arrays_are_aligned_and_zeroed_after_a_reset)
{
	memset(arena_bytes(test_arena, 500), 0xff, 500);
	arena_reset(test_arena);
	arena_bytes(test_arena, 1);

	const uint64_t *array = arena_array(test_arena, 2, sizeof(*array));

	ck_assert_uint_eq((uintptr_t)array % _Alignof(uint64_t), 0);
	ck_assert_uint_eq(array[0] | array[1], 0);
}

TEST(a_failed_allocation_fails_the_result)
{
	struct modrig_strings value = { 0 };
	const struct modrig_strings *result = NULL;
	const char *nothing = arena_array(test_arena, SIZE_MAX / 2 + 2, 2);

	ck_assert_ptr_null(nothing);
	ck_assert_ptr_null(arena_join(test_arena, "a", nothing));
	ck_assert_ptr_nonnull(arena_strdup(test_arena, "a later one may succeed"));
	assert_fails(arena_publish(test_arena, 0, value, &result, &test_error), ENOMEM, "memory");
	ck_assert_ptr_null(result);
}

TEST(a_failed_text_stays_failed_and_fails_its_arena)
{
	struct text text = { 0 };

	text_add_word(&text, ", ", "a");
	text_add_word(&text, ", ", "b");
	text_printf(&text, "%05000d", 7);
	ck_assert_uint_eq(strlen(text_string(&text)), 5004);
	ck_assert(str_after(text_string(&text), "a, b000"));
	ck_assert_ptr_null(text_reserve(&text, SIZE_MAX - 1));
	text_add(&text, "more");
	ck_assert_ptr_null(text_finish(&text, test_arena));
	ck_assert(test_arena->failed);
}

TEST(a_table_finds_each_key_and_no_prefix_of_one)
{
	struct table table = { 0 };
	size_t found = 0;

	ck_assert_ptr_null(table_get(&table, "key1"));
	for (size_t i = 0; i < 5000; i++) {
		const char *key = arena_printf(test_arena, "key%zu", i);

		table_put(test_arena, &table, key, key);
	}
	for (size_t i = 0; i < 5000; i++) {
		const char *key = arena_printf(test_arena, "key%zu", i);

		found += str_equal(table_get(&table, key), key);
	}
	ck_assert_uint_eq(found, 5000);
	ck_assert_ptr_null(table_get(&table, "key"));
	ck_assert_str_eq(table_find(&table, "key123", 5), "key12");
	ck_assert(!table_add(test_arena, &table, "key7"));
	ck_assert(table_add(test_arena, &table, ""));
	ck_assert(!table_put(test_arena, &table, NULL, "value"));
}

#define LONG "0123456789012345678901234567890123456789012345678901234567890123456789"

static const char *const pattern_keys[] = {
	"ab*", "abc", "*", "a?c", "[a-b]x", "abc*", (LONG "*z")
};
static const struct {
	const char *name, *matches;
} pattern_rows[] = {
	{ "abc", "ab* abc * a?c abc*" }, { "ab", "ab* *" }, { "bx", "* [a-b]x" }, { "", "*" },
	{ LONG "yz", "* " LONG "*z" },   { LONG "y", "*" },
};

TEST_EACH(patterns_match_in_order_of_rank, pattern_rows)
{
	struct patterns patterns = { 0 };
	struct list found = { 0 };
	struct text keys = { 0 };

	for (size_t i = 0; i < COUNT_OF(pattern_keys); i++)
		patterns_add(test_arena, &patterns, pattern_keys[i], true, "", i);
	patterns_add(test_arena, &patterns, "a*", false, "", 99);
	patterns_match(&patterns, pattern_rows[_i].name, test_arena, &found);
	LIST_EACH(const struct pattern *, pattern, &found)
		text_add_word(&keys, " ", pattern->key);
	ck_assert_str_eq(text_finish(&keys, test_arena), pattern_rows[_i].matches);
}

TEST(options_may_be_older_or_newer_than_the_library)
{
	size_t ours[2];
	size_t theirs[3] = { sizeof(size_t), 5, 0 };

	assert_ok(options_copy(ours, sizeof(ours), theirs, &test_error));
	ck_assert_uint_eq(ours[1], 0);
	theirs[0] = sizeof(theirs);
	assert_ok(options_copy(ours, sizeof(ours), theirs, &test_error));
	ck_assert_uint_eq(ours[1], 5);
	theirs[2] = 1;
	assert_fails(options_copy(ours, sizeof(ours), theirs, &test_error), E2BIG, "later");
	theirs[0] = 0;
	assert_fails(options_copy(ours, sizeof(ours), theirs, &test_error), EINVAL, "size");
}

TEST(a_long_subject_does_not_cut_off_the_cause)
{
	assert_fails(fail_system(&test_error, ENOENT, arena_printf(test_arena, "%05000d", 0)),
		     ENOENT, strerror(ENOENT));
	ck_assert_int_eq(fail_system(NULL, EIO, "nobody listens"), -EIO);
}

struct tally {
	unsigned threads;
	atomic_uint calls[500];
	atomic_uint strays;
};

static void count_call(void *data, size_t index, unsigned worker)
{
	struct tally *tally = data;

	tally->calls[index]++;
	tally->strays += worker >= tally->threads;
}

static const unsigned thread_counts[] = { 1, 2, 7 };

TEST_EACH(the_pool_does_each_job_once, thread_counts)
{
	struct tally tally = { .threads = thread_counts[_i] };
	size_t once = 0;

	pool_run(0, tally.threads, count_call, &tally);
	pool_run(COUNT_OF(tally.calls), tally.threads, count_call, &tally);
	for (size_t i = 0; i < COUNT_OF(tally.calls); i++)
		once += tally.calls[i] == 1;
	ck_assert_uint_eq(once, COUNT_OF(tally.calls));
	ck_assert_uint_eq(tally.strays, 0);
}
