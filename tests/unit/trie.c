#include "format/trie.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "format/trie_writer.h"
#include "sys/file.h"
#include "tests/unit/unit.h"

#define HEADER "\xb0\x07\xf4\x57\x00\x02\x00\x01"
#define LITERAL(text)                                     \
	{                                                 \
		(const uint8_t *)(text), sizeof(text) - 1 \
	}

/* Each key is its own value, and its position is its priority. */
static struct bytes index_of(const char *const *keys, size_t count)
{
	struct trie_writer writer = { 0 };
	struct text out = { 0 };

	for (size_t i = 0; i < count; i++)
		trie_writer_add(&writer, keys[i], keys[i], (uint32_t)i);
	assert_ok(trie_writer_finish(&writer, "index", &out, &test_error));

	size_t size = out.size;

	return (struct bytes){ (const uint8_t *)text_finish(&out, test_arena), size };
}

typedef int (*search_fn)(struct trie *, const char *, struct arena *, struct list *,
			 struct modrig_error *);

static int check_all(struct trie *trie, const char *name, struct arena *arena, struct list *values,
		     struct modrig_error *err)
{
	(void)name;
	(void)arena;
	(void)values;
	return trie_each(trie, NULL, NULL, err);
}

/* The values found, or "damaged". */
static const char *search(search_fn how, struct bytes index, const char *name)
{
	struct source source = source_of_memory("index", index);
	struct trie *trie = NULL;
	struct list values = { 0 };
	struct text text = { 0 };
	int status = trie_open(&source, &trie, &test_error);

	if (status == 0)
		status = how(trie, name, test_arena, &values, &test_error);
	LIST_EACH(const struct trie_value *, value, &values)
		text_add_word(&text, " ", value->text);
	trie_close(trie);

	const char *found = text_finish(&text, test_arena);

	return status == 0 ? found : status == -EBADMSG ? "damaged" : test_error.message;
}

static const char *const keys[] = { "abc", "ab", "ab*", "abd", "a?c", "*c", "[a-b]x", "usb:v*p1*" };

static const struct {
	const char *name, *exact, *matched;
} searches[] = {
	{ "abc", "abc", "abc ab* a?c *c" },
	{ "ab", "ab", "ab ab*" },
	{ "a", "", "" },
	{ "abcd", "", "ab*" },
	{ "ab*", "ab*", "ab*" },
	{ "", "", "" },
	{ "bx", "", "[a-b]x" },
	{ "\xff\x80", "", "" },
	{ "*", "", "" },
	{ "usb:vp2p1", "", "usb:v*p1*" },
	{ "usb:vp2p", "", "" },
};

TEST_EACH(keys_are_found_exactly_and_as_patterns, searches)
{
	struct bytes index = index_of(keys, COUNT_OF(keys));

	ck_assert_str_eq(search(trie_find, index, searches[_i].name), searches[_i].exact);
	ck_assert_str_eq(search(trie_match, index, searches[_i].name), searches[_i].matched);
}

static const char *random_text(unsigned *seed, const char *const *parts, int part_count)
{
	const char *text = "";

	for (int length = 1 + rand_r(seed) % 7; length; length--)
		text = arena_join(test_arena, text, parts[rand_r(seed) % part_count]);
	return text;
}

TEST_TIMES(pruning_never_loses_a_match, 4)
{
	static const char *const parts[] = { "a", "b", "c", "ab", "*", "*", "?", "[ab]", "[!a]" };
	const char *patterns[300];
	unsigned seed = (unsigned)_i;

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		patterns[i] = random_text(&seed, parts, COUNT_OF(parts));

	struct bytes index = index_of(patterns, COUNT_OF(patterns));

	for (int round = 0; round < 200; round++) {
		const char *name = random_text(&seed, parts, round % 4 ? 4 : COUNT_OF(parts));
		struct text expected = { 0 };

		for (size_t i = 0; i < COUNT_OF(patterns); i++) {
			if (fnmatch(patterns[i], name, 0) == 0)
				text_add_word(&expected, " ", patterns[i]);
		}
		ck_assert_msg(str_equal(search(trie_match, index, name),
					text_finish(&expected, test_arena)),
			      "the matches of '%s' differ", name);
	}
}

TEST(an_empty_file_and_an_empty_index_hold_nothing)
{
	ck_assert_str_eq(search(trie_match, bytes_of(""), "a"), "");
	ck_assert_str_eq(search(trie_find, index_of(keys, 0), "a"), "");
	ck_assert_str_eq(search(check_all, index_of(keys, 0), NULL), "");
}

static const struct bytes damaged[] = {
	LITERAL("text that is no index"),
	LITERAL("\xb0\x07\xf4\x57\x00\x03\x00\x01\0\0\0\x0c"), /* A later major version. */
	LITERAL(HEADER "\x40\0\0\x04"),                        /* A node inside the header. */
	LITERAL(HEADER "\x2f\xff\xff\xff"),                    /* A node past the end. */
	LITERAL(HEADER "\x20\0\0\x0c**\x20\0\0\x0c"),          /* Its own child. */
	LITERAL(HEADER "\x20\0\0\x0cz*\0\0\0\0"),              /* Children from z down to *. */
	LITERAL(HEADER "\x80\0\0\x0c*endless"),
	LITERAL(HEADER "\x20\0\0\x0c**\x40\0\0\x12\xff\xff\xff\xff\0\0\0\0x\0"), /* 4e9 values. */
	LITERAL(HEADER "\xe0\0\0\x0c\0\0\0\0\0\0\0\0\0\0\0\0"), /* Zeros from a power cut. */
};

TEST_EACH(damage_and_loops_are_refused, damaged)
{
	ck_assert_str_eq(search(trie_match, damaged[_i], "a"), "damaged");
	ck_assert_str_eq(search(check_all, damaged[_i], NULL), "damaged");
}

TEST(shared_nodes_cannot_make_a_walk_exponential)
{
	struct text index = { 0 };

	text_add_bytes(&index, HEADER "\x20\0\0\x0c", 12);
	for (unsigned level = 1; level <= 60; level++) {
		unsigned next = 12 + 10 * level;
		uint8_t child[] = { level < 60 ? 0x20 : 0x40, 0, (uint8_t)(next >> 8),
				    (uint8_t)next };

		text_add(&index, "ab");
		text_add_bytes(&index, child, sizeof(child));
		text_add_bytes(&index, child, sizeof(child));
	}
	text_add_bytes(&index, "\0\0\0\1\0\0\0\0x", 10);
	ck_assert_str_eq(search(check_all, bytes_in(&index), NULL), "damaged");
	text_release(&index);
}

TEST(every_truncation_is_noticed_and_no_damaged_byte_does_harm)
{
	struct bytes index = index_of(keys, COUNT_OF(keys));

	for (size_t at = 1; at < index.size; at++) {
		uint8_t *copy = (uint8_t *)arena_copy(test_arena, index.data, index.size);

		ck_assert_str_eq(search(check_all, (struct bytes){ copy, at }, NULL), "damaged");
		copy[at] ^= 0xa5;
		search(trie_match, (struct bytes){ copy, index.size }, "abc");
		search(trie_find, (struct bytes){ copy, index.size }, "abc");
	}
}

TEST(a_search_reads_only_its_pages_and_survives_truncation)
{
	const char *many[3000];
	struct list values = { 0 };
	struct source file;
	struct trie *trie;

	for (size_t i = 0; i < COUNT_OF(many); i++)
		many[i] = arena_printf(test_arena, "key%04zu", i);
	write_bytes("index", index_of(many, COUNT_OF(many)));
	assert_ok(file_open(AT_FDCWD, "index", &file, &test_error));
	assert_ok(trie_open(&file, &trie, &test_error));
	assert_ok(trie_find(trie, "key0000", test_arena, &values, &test_error));
	ck_assert_uint_eq(values.count, 1);
	ck_assert_int_eq(truncate("index", 0), 0);
	assert_fails(trie_find(trie, "key1500", test_arena, &values, &test_error), EIO,
		     "truncated");
	trie_close(trie);
	close(file.fd);
}
