#include "format/trie_writer.h"

#include <stdlib.h>

#include "base/limits.h"
#include "format/trie.h"
#include "tests/unit/unit.h"

#define HEADER "\xb0\x07\xf4\x57\0\2\0\1"

static struct bytes finish(struct trie_writer *writer)
{
	struct text out = { 0 };

	assert_ok(trie_writer_finish(writer, "index", &out, &test_error));

	size_t size = out.size;

	return (struct bytes){ (const uint8_t *)text_finish(&out, test_arena), size };
}

static void assert_bytes(struct bytes got, const char *want, size_t size)
{
	ck_assert_uint_eq(got.size, size);
	ck_assert_mem_eq(got.data, want, size);
}

static int add_line(void *data, const char *key, const char *value, uint32_t priority)
{
	text_printf(data, "%s=%s/%u ", key, value, priority);
	return 0;
}

static const char *read_back(struct bytes index)
{
	struct source source = source_of_memory("index", index);
	struct text lines = { 0 };
	struct trie *trie;

	assert_ok(trie_open(&source, &trie, &test_error));
	assert_ok(trie_each(trie, add_line, &lines, &test_error));
	trie_close(trie);
	return text_finish(&lines, test_arena);
}

TEST(no_keys_give_a_bare_header)
{
	static const char want[] = HEADER "\0\0\0\x0c";
	struct trie_writer writer = { 0 };

	assert_bytes(finish(&writer), want, sizeof(want) - 1);
}

TEST(nodes_come_parent_first_and_the_root_has_no_prefix)
{
	static const char want[] = HEADER "\x20\0\0\x0c"
					  "aa\xe0\0\0\x12"
					  "b\0ce\x40\0\0\x2c\0\0\0\0\xc0\0\0\x36"
					  "\0\0\0\1\0\0\0\1x\0"
					  "\0\0\0\1\0\0\0\3z\0"
					  "f\0\0\0\0\1\0\0\0\2y\0";
	struct trie_writer writer = { 0 };

	trie_writer_add(&writer, "abef", "y", 2);
	trie_writer_add(&writer, "ab", "x", 1);
	trie_writer_add(&writer, "abc", "z", 3);
	assert_bytes(finish(&writer), want, sizeof(want) - 1);
}

TEST(values_go_by_priority_then_latest_first)
{
	struct trie_writer writer = { 0 };

	trie_writer_add(&writer, "k", "late", 7);
	trie_writer_add(&writer, "k", "one", 0);
	trie_writer_add(&writer, "", "root", 1);
	trie_writer_add(&writer, "k", "two", 0);
	trie_writer_add(&writer, "k", "late", 7);
	ck_assert_str_eq(read_back(finish(&writer)), "=root/1 k=two/0 k=one/0 k=late/7 k=late/7 ");
}

TEST(random_keys_read_back_sorted)
{
	static const char letters[] = "\1*_ab\x7f";
	struct trie_writer writer = { 0 };
	struct text want = { 0 };
	struct list keys = { 0 };
	unsigned seed = 1;

	for (size_t i = 0; i < 3000; i++) {
		char key[12] = "";

		for (int at = rand_r(&seed) % 11; at >= 0; at--)
			key[at] = letters[rand_r(&seed) % 6];
		list_add(test_arena, &keys, arena_strdup(test_arena, key));
		trie_writer_add(&writer, keys.items[i], keys.items[i], 0);
	}

	const char *got = read_back(finish(&writer));

	list_sort_strings(&keys);
	LIST_EACH(const char *, key, &keys)
		add_line(&want, key, key, 0);
	ck_assert(str_equal(got, text_finish(&want, test_arena)));
}

static void add_nested_keys(struct trie_writer *writer, size_t depth, struct text *lines)
{
	char *longest = memset(arena_array(test_arena, depth + 1, 1), 'a', depth);

	while (depth-- > 0) {
		trie_writer_add(writer, longest + depth, "v", 0);
		add_line(lines, longest + depth, "v", 0);
	}
}

TEST(only_what_the_reader_takes_is_written)
{
	struct trie_writer writer = { 0 };
	struct text lines = { 0 };
	struct text out = { 0 };

	add_nested_keys(&writer, LIMIT_TRIE_DEPTH, &lines);
	ck_assert(str_equal(read_back(finish(&writer)), text_string(&lines)));
	add_nested_keys(&writer, LIMIT_TRIE_DEPTH + 1, &lines);
	assert_fails(trie_writer_finish(&writer, "index", &out, &test_error), EFBIG, "branch");
	text_release(&lines);
	text_release(&out);
}

TEST(keys_are_ascii_and_bounded)
{
	char *key = arena_array(test_arena, LIMIT_NAME_BYTES + 2, 1);

	memset(key, '~', 20);
	for (size_t at = 0; at < 20; at++) {
		key[at] = '\x80';
		ck_assert(!trie_key_is_valid(key));
		key[at] = '~';
	}
	memset(key, '~', LIMIT_NAME_BYTES);
	ck_assert(trie_key_is_valid(key));
	key[LIMIT_NAME_BYTES] = '~';
	ck_assert(!trie_key_is_valid(key));
}
