#include <unistd.h>

#include "base/limits.h"
#include "base/pool.h"
#include "sys/path.h"
#include "tests/unit/unit.h"

enum indexes {
	BINARY,
	TEXT,
	NONE,
	INDEX_FORMS
};

static struct modrig_tree *sample_tree(enum indexes indexes)
{
	static const char records[] = "inside.alias=in-*\0inside.license=GPL";
	static const char *const binary[] = { "dep", "alias", "symbols", "builtin",
					      "builtin.alias" };

	modules_write(TEST_MODULES, "kernel/z-base.ko alias=dev:*\n"
				    "kernel/fs/middle.ko needs:z-base alias=dev:1 alias=dev:?\n"
				    "kernel/fs/top.ko needs:middle alias=middle alias=hook");
	write_file(TEST_MODULES "/modules.order",
		   "kernel/z-base.ko\nkernel/fs/middle.ko\nkernel/fs/top.ko\n");
	write_file(TEST_MODULES "/modules.builtin", "kernel/inside.ko\n");
	write_bytes(TEST_MODULES "/modules.builtin.modinfo",
		    (struct bytes){ (const uint8_t *)records, sizeof(records) });
	if (indexes != NONE)
		assert_ok(modrig_depmod(test_tree(""), NULL, &test_error));
	for (size_t i = 0; indexes == TEXT && i < COUNT_OF(binary); i++)
		unlink(arena_join(test_arena, TEST_MODULES "/modules.", binary[i], ".bin"));
	return test_tree("alias top z-base\ninstall hook true\nremove unhook true\n");
}

/* Releases @modules. */
static const char *names_of(const struct modrig_modules *modules)
{
	struct text names = { 0 };

	for (size_t i = 0; i < modules->count; i++)
		text_add_word(&names, " ", modules->items[i]->name);
	modrig_free(modules);
	return text_finish(&names, test_arena);
}

static const struct {
	const char *name;
	unsigned flags;
	enum modrig_match match;
	const char *modules;
} lookups[] = {
	{ "top", 0, MODRIG_MATCH_CONFIG_ALIAS, "z_base" },
	{ "top", MODRIG_LOOKUP_NO_CONFIG, MODRIG_MATCH_NAME, "top" },
	{ "top", MODRIG_LOOKUP_NO_ALIASES, MODRIG_MATCH_NAME, "top" },
	{ "middle", 0, MODRIG_MATCH_NAME, "middle" },
	{ "z-base.ko.gz", 0, MODRIG_MATCH_NAME, "z_base" },
	{ "symbol:top_api", 0, MODRIG_MATCH_SYMBOL, "top" },
	{ "hook", 0, MODRIG_MATCH_COMMAND, "hook" },
	{ "unhook", 0, MODRIG_MATCH_COMMAND, "unhook" },
	{ "hook", MODRIG_LOOKUP_NO_CONFIG, MODRIG_MATCH_ALIAS, "top" },
	{ "dev:1", 0, MODRIG_MATCH_ALIAS, "z_base middle" },
	{ "dev:1", MODRIG_LOOKUP_NO_ALIASES, MODRIG_MATCH_NONE, "" },
	{ "inside", 0, MODRIG_MATCH_BUILTIN, "inside" },
	{ "in-x", 0, MODRIG_MATCH_BUILTIN_ALIAS, "inside" },
	{ "./" TEST_MODULES "/kernel/fs/top.ko", 0, MODRIG_MATCH_NONE, "" },
	{ "./" TEST_MODULES "/kernel/fs/top.ko", MODRIG_LOOKUP_ALLOW_PATH, MODRIG_MATCH_PATH,
	  "top" },
	{ "dev:[", 0, MODRIG_MATCH_NONE, "" },
};

TEST_TIMES(names_resolve_alike_from_every_form_of_index, INDEX_FORMS)
{
	struct modrig_tree *tree = sample_tree((enum indexes)_i);
	const struct modrig_modules *modules;

	for (size_t i = 0; i < COUNT_OF(lookups); i++) {
		assert_ok(modrig_lookup(tree, lookups[i].name, lookups[i].flags, &modules,
					&test_error));
		ck_assert_msg(modules->match == lookups[i].match, "%s", lookups[i].name);
		ck_assert_str_eq(names_of(modules), lookups[i].modules);
	}
	assert_ok(modrig_dependencies(tree, "top", &modules, &test_error));
	ck_assert(str_ends_with(modules->items[0]->path, TEST_MODULES "/kernel/z-base.ko"));
	ck_assert_str_eq(names_of(modules), "z_base middle");
	assert_ok(modrig_list(tree, NULL, "fs", &modules, &test_error));
	ck_assert_str_eq(names_of(modules), "middle top");
	ck_assert((_i == NONE) == (test_findings()[0] != '\0'));
}

static int note_entry(void *data, const char *key, const char *value, uint32_t priority)
{
	(void)priority;
	text_printf(data, "%s=%s;", key, value);
	return str_equal(key, "dev:?") ? -ESRCH : 0;
}

TEST_TIMES(an_index_is_walked_in_order_of_key_until_told_to_stop, INDEX_FORMS)
{
	struct modrig_tree *tree = sample_tree((enum indexes)_i);
	struct text seen = { 0 };

	assert_ok(modrig_index_each(tree, MODRIG_INDEX_DEP, note_entry, &seen, &test_error));
	ck_assert_str_eq(text_finish(&seen, test_arena),
			 "middle=kernel/fs/middle.ko: kernel/z-base.ko;"
			 "top=kernel/fs/top.ko: kernel/fs/middle.ko kernel/z-base.ko;"
			 "z_base=kernel/z-base.ko:;");
	ck_assert_int_eq(modrig_index_each(tree, MODRIG_INDEX_ALIAS, note_entry, &seen, NULL),
			 -ESRCH);
	ck_assert_str_eq(text_finish(&seen, test_arena), "dev:*=z_base;dev:1=middle;dev:?=middle;");
	assert_fails(modrig_index_each(tree, 99, note_entry, &seen, &test_error), EINVAL, "99");
}

struct shared_tree {
	struct modrig_tree *tree;
	bool right[200];
};

static void look_up(void *data, size_t index, unsigned worker)
{
	struct shared_tree *shared = data;
	size_t row = index % COUNT_OF(lookups);
	const struct modrig_modules *modules = NULL;

	(void)worker;
	modrig_lookup(shared->tree, lookups[row].name, lookups[row].flags, &modules, NULL);
	shared->right[index] = modules && modules->match == lookups[row].match;
	modrig_free(modules);
}

TEST_TIMES(threads_share_a_tree, INDEX_FORMS)
{
	struct shared_tree shared = { .tree = sample_tree((enum indexes)_i) };

	pool_run(COUNT_OF(shared.right), 4, look_up, &shared);
	ck_assert_ptr_null(memchr(shared.right, false, sizeof(shared.right)));
}

TEST(without_an_index_a_name_reads_only_the_modules_it_needs)
{
	struct modrig_tree *tree = sample_tree(NONE);
	const struct modrig_modules *modules;

	assert_ok(modrig_dependencies(tree, "middle", &modules, &test_error));
	ck_assert_str_eq(names_of(modules), "z_base");
	/* Had top been read with the others, this change would go unseen. */
	module_write(TEST_MODULES "/kernel/fs/top.ko", "");
	assert_ok(modrig_dependencies(tree, "top", &modules, &test_error));
	ck_assert_str_eq(names_of(modules), "");
}

TEST(without_an_index_a_chain_past_the_limit_is_refused)
{
	const struct modrig_modules *modules;

	for (unsigned i = 0; i <= LIMIT_DEPENDENCY_DEPTH + 1; i++)
		module_write(arena_printf(test_arena, TEST_MODULES "/m%u.ko", i),
			     arena_printf(test_arena, "depends=m%u", i + 1));
	assert_fails(modrig_dependencies(test_tree(""), "m0", &modules, &test_error), ELOOP,
		     "deep");
}

TEST(includes_past_the_limit_fail_every_query)
{
	struct modrig_tree *tree = test_tree("include 0\n");
	const struct modrig_rules *rules;

	for (unsigned i = 0; i <= LIMIT_INCLUDE_DEPTH; i++)
		write_file(arena_printf(test_arena, TEST_CONFIG "/%u", i),
			   arena_printf(test_arena, "include %u\n", i + 1));
	assert_fails(modrig_rules_find(tree, MODRIG_RULE_ALIAS, NULL, &rules, &test_error), ELOOP,
		     "deep");
	assert_fails(modrig_rules_find(tree, MODRIG_RULE_MASK, "m", &rules, &test_error), ELOOP,
		     "deep");
}

TEST(unreadable_configuration_is_reported_and_the_rest_is_used)
{
	struct modrig_tree *tree = test_tree("include absent\nblacklist a-b\n");
	const struct modrig_rules *rules;

	make_directory(TEST_CONFIG "/directory.conf");
	ck_assert_int_eq(symlink("loop.conf", TEST_CONFIG "/loop.conf"), 0);
	assert_ok(modrig_rules_find(tree, MODRIG_RULE_BLACKLIST, "a-b", &rules, &test_error));
	ck_assert_uint_eq(rules->count, 1);
	ck_assert_uint_eq(rules->items[0]->origin.line, 2);
	modrig_free(rules);
	assert_contains(test_findings(), "directory.conf");
	assert_contains(test_findings(), "loop.conf");
	assert_contains(test_findings(), "missing-include: test.conf:1: ");
}

TEST(a_directory_gives_the_release)
{
	struct modrig_tree_options options = { .size = sizeof(options), .directory = "/x/5.4/" };
	struct modrig_tree *tree;

	assert_ok(modrig_tree_open(&options, &tree, &test_error));
	ck_assert_str_eq(modrig_tree_directory(tree), "/x/5.4");
	ck_assert_str_eq(modrig_tree_release(tree), "5.4");
	modrig_tree_close(tree);
}

TEST(no_link_leads_out_of_a_root)
{
	make_directory("root/usr/lib");
	ck_assert_int_eq(symlink("/usr/lib", "root/absolute") | symlink("../../../usr", "root/up") |
				 symlink("/loop", "root/loop"),
			 0);
	ck_assert_str_eq(path_in_root(test_arena, "root", "/absolute/./x"), "root/usr/lib/x");
	ck_assert_str_eq(path_in_root(test_arena, "root", "/up//lib"), "root/usr/lib");
	ck_assert_str_eq(path_in_root(test_arena, "root", "/absolute/../../../x"), "root/x");
	ck_assert(!file_exists(path_in_root(test_arena, "root", "/loop/x")));
}
