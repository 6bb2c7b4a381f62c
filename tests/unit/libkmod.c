/* The libkmod interface on the fake kernel. tests/peer compares it with the real library. */
#include "kmod/libkmod.h"

#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#include "tests/unit/unit.h"

static struct kmod_ctx *ctx;
static char logged[4096];
static const char *told = "";

PRINTF_LIKE(6, 0)
static void keep_log(void *data, int priority, const char *file, int line, const char *function,
		     const char *format, va_list arguments)
{
	size_t used = strlen(logged);

	(void)data, (void)priority, (void)file, (void)line, (void)function;
	vsnprintf(logged + used, sizeof(logged) - used, format, arguments);
}

static void set_up(const char *config)
{
	modules_write(TEST_MODULES, "base.ko no:api export:thing,crc=7 alias=dev:*\n"
				    "top.ko import:thing,crc=7 import:maybe,weak alias=dev:1\n"
				    "other.ko no:api");
	write_file(TEST_MODULES "/modules.order", "base.ko\ntop.ko\nother.ko\n");
	write_file(TEST_MODULES "/modules.builtin", "kernel/inside.ko\n");
	assert_ok(modrig_depmod(test_tree(config), NULL, &test_error));
	ctx = kmod_new(TEST_MODULES, (const char *const[]){ TEST_CONFIG, NULL });
	kmod_set_log_fn(ctx, keep_log, NULL);
}

/* These stay referenced until the test's process ends. */
static struct kmod_module *module(const char *name)
{
	struct kmod_module *mod = NULL;

	assert_ok(kmod_module_new_from_name(ctx, name, &mod));
	return mod;
}

/* Releases @list. */
static const char *names_in(struct kmod_list *list)
{
	struct kmod_list *entry;
	struct text names = { 0 };

	kmod_list_foreach(entry, list) {
		struct kmod_module *mod = kmod_module_get_module(entry);

		text_add_word(&names, " ", kmod_module_get_name(mod));
		kmod_module_unref(mod);
	}
	kmod_module_unref_list(list);
	return text_finish(&names, test_arena);
}

static struct kmod_list *look_up(const char *name)
{
	struct kmod_list *list = NULL;

	assert_ok(kmod_module_new_from_lookup(ctx, name, &list));
	return list;
}

static int probe(const char *name, unsigned flags)
{
	return kmod_module_probe_insert_module(module(name), flags, NULL, NULL, NULL, NULL);
}

TEST(lookups_give_lists_that_can_be_walked_and_filtered)
{
	struct kmod_list *kept = NULL;

	set_up("blacklist base");

	struct kmod_list *both = look_up("dev:1");

	ck_assert_ptr_eq(kmod_list_prev(both, kmod_list_last(both)), both);
	ck_assert_ptr_null(kmod_list_prev(both, both));
	assert_ok(kmod_module_apply_filter(ctx, KMOD_FILTER_BLACKLIST, both, &kept));
	ck_assert_str_eq(names_in(kept), "top");
	ck_assert_str_eq(names_in(both), "base top");
	ck_assert_ptr_null(look_up("absent"));
	ck_assert_str_eq(names_in(kmod_module_get_dependencies(module("top"))), "base");
	ck_assert(str_ends_with(kmod_module_get_path(module("top")), TEST_MODULES "/top.ko"));
	ck_assert_ptr_null(kmod_module_get_path(module("inside")));
}

TEST(a_module_keeps_its_context_alive)
{
	struct kmod_module *mod = NULL;

	set_up("");
	assert_ok(kmod_module_new_from_name_lookup(ctx, "dev:1", &mod));
	ck_assert_ptr_null(mod);
	assert_ok(kmod_module_new_from_name_lookup(ctx, "top", &mod));
	ck_assert_ptr_nonnull(kmod_unref(ctx));
	ck_assert_ptr_nonnull(kmod_module_get_path(mod));
	ck_assert_ptr_null(kmod_module_unref(mod));
}

TEST(loaded_resources_stay_as_they_were_until_reloaded)
{
	set_up("");
	assert_ok(kmod_load_resources(ctx));
	ck_assert_int_eq(kmod_validate_resources(ctx), KMOD_RESOURCES_OK);
	module_write(TEST_MODULES "/new.ko", "");

	struct modrig_tree_options options = { .size = sizeof(options), .basedir = "root" };
	struct modrig_tree *tree;

	assert_ok(modrig_tree_open(&options, &tree, &test_error));
	assert_ok(modrig_depmod(tree, NULL, &test_error));
	modrig_tree_close(tree);
	ck_assert_ptr_null(look_up("new"));
	ck_assert_int_eq(kmod_validate_resources(ctx), KMOD_RESOURCES_MUST_RELOAD);
	kmod_unload_resources(ctx);
	ck_assert_str_eq(names_in(look_up("new")), "new");
	write_file(TEST_CONFIG "/more.conf", "blacklist new\n");
	ck_assert_int_eq(kmod_validate_resources(ctx), KMOD_RESOURCES_MUST_RECREATE);
}

TEST(an_index_can_be_dumped)
{
	int fd = open("dump", O_WRONLY | O_CREAT, 0600);

	set_up("");
	assert_ok(kmod_dump_index(ctx, KMOD_INDEX_MODULES_ALIAS, fd));
	ck_assert_str_eq(contents_of("dump"), "alias dev:* base\nalias dev:1 top\n");
	close(fd);
}

static const struct {
	struct kmod_config_iter *(*get)(const struct kmod_ctx *ctx);
	const char *key, *value;
} rules[] = {
	{ kmod_config_get_aliases, "nick", "top" },
	{ kmod_config_get_blacklists, "other", NULL },
	{ kmod_config_get_install_commands, "top", "echo in" },
	{ kmod_config_get_options, "top", "a=1" },
	{ kmod_config_get_remove_commands, "top", "echo out" },
	{ kmod_config_get_softdeps, "top", "pre: dev:2 post: other" },
	{ kmod_config_get_weakdeps, "top", "other" },
};

TEST(rules_are_given_by_kind_and_by_module)
{
	struct kmod_list *pre = NULL;
	struct kmod_list *post = NULL;
	struct kmod_list *weak = NULL;

	set_up("alias nick top\nblacklist other\ninstall top echo in\noptions top a=1\n"
	       "remove top echo out\nsoftdep top pre: dev:2 post: other\nweakdep top other\nbad");
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		struct kmod_config_iter *iter = rules[i].get(ctx);

		ck_assert(kmod_config_iter_next(iter));
		ck_assert_str_eq(kmod_config_iter_get_key(iter), rules[i].key);
		ck_assert_pstr_eq(kmod_config_iter_get_value(iter), rules[i].value);
		ck_assert(!kmod_config_iter_next(iter));
		kmod_config_iter_free_iter(iter);
	}
	ck_assert_str_eq(kmod_module_get_options(module("top")), "a=1");
	ck_assert_str_eq(kmod_module_get_install_commands(module("top")), "echo in");
	ck_assert_str_eq(kmod_module_get_remove_commands(module("top")), "echo out");
	assert_ok(kmod_module_get_softdeps(module("top"), &pre, &post));
	assert_ok(kmod_module_get_weakdeps(module("top"), &weak));
	ck_assert_str_eq(names_in(pre), "base");
	ck_assert_str_eq(names_in(post), "other");
	ck_assert_str_eq(names_in(weak), "other");
	assert_contains(logged, "test.conf:8: ");
}

TEST(a_file_gives_its_records_and_symbols)
{
	struct kmod_list *lists[5] = { 0 };

	set_up("");
	ck_assert_int_eq(kmod_module_get_info(module("top"), &lists[0]), 5);
	ck_assert_str_eq(kmod_module_info_get_key(lists[0]), "alias");
	ck_assert_str_eq(kmod_module_info_get_value(lists[0]), "dev:1");
	ck_assert_int_eq(kmod_module_get_symbols(module("base"), &lists[1]), 1);
	ck_assert_str_eq(kmod_module_symbol_get_symbol(lists[1]), "thing");
	ck_assert_uint_eq(kmod_module_symbol_get_crc(lists[1]), 7);
	ck_assert_int_eq(kmod_module_get_versions(module("top"), &lists[2]), 1);
	ck_assert_str_eq(kmod_module_version_get_symbol(lists[2]), "thing");
	ck_assert_uint_eq(kmod_module_version_get_crc(lists[2]), 7);
	ck_assert_int_eq(kmod_module_get_dependency_symbols(module("top"), &lists[3]), 2);
	ck_assert_str_eq(kmod_module_dependency_symbol_get_symbol(lists[3]), "thing");
	ck_assert_uint_eq(kmod_module_dependency_symbol_get_crc(lists[3]), 7);
	ck_assert_int_eq(kmod_module_dependency_symbol_get_bind(kmod_list_last(lists[3])), 'W');
	ck_assert_int_eq(kmod_module_get_symbols(module("other"), &lists[4]), -ENODATA);
	kmod_module_info_free_list(lists[0]);
	kmod_module_symbols_free_list(lists[1]);
	kmod_module_versions_free_list(lists[2]);
	kmod_module_dependency_symbols_free_list(lists[3]);
}

TEST(a_probed_module_shows_in_the_kernel_until_it_is_removed)
{
	struct kmod_list *loaded = NULL;

	set_up("");
	ck_assert_int_eq(kmod_module_get_initstate(module("top")), -ENOENT);
	ck_assert_int_eq(kmod_module_get_initstate(module("inside")), KMOD_MODULE_BUILTIN);
	assert_ok(probe("top", KMOD_PROBE_FORCE_VERMAGIC));
	ck_assert_str_eq(contents_of("kernel/calls"), "finit base 2\nfinit top 2\n");
	ck_assert_int_eq(probe("top", KMOD_PROBE_FAIL_ON_LOADED), -EEXIST);
	ck_assert_int_eq(kmod_module_get_initstate(module("top")), KMOD_MODULE_LIVE);
	ck_assert_str_eq(kmod_module_initstate_str(KMOD_MODULE_LIVE), "live");
	ck_assert_int_eq(kmod_module_get_refcnt(module("base")), 1);
	ck_assert_int_eq(kmod_module_get_size(module("base")), 16384);
	ck_assert_str_eq(names_in(kmod_module_get_holders(module("base"))), "top");
	assert_ok(kmod_module_new_from_loaded(ctx, &loaded));
	ck_assert_str_eq(names_in(loaded), "top base");
	write_file("kernel/sys/module/top/sections/.text", "0x1000\n");

	struct kmod_list *sections = kmod_module_get_sections(module("top"));

	ck_assert_str_eq(kmod_module_section_get_name(sections), ".text");
	ck_assert_uint_eq(kmod_module_section_get_address(sections), 0x1000);
	kmod_module_section_free_list(sections);
	ck_assert_int_eq(kmod_module_remove_module(module("base"), KMOD_REMOVE_NOLOG), -EAGAIN);
	ck_assert_str_eq(logged, "");
	assert_ok(kmod_module_remove_module(module("top"), 0));
	ck_assert_str_eq(contents_of("kernel/loaded"), "base\n");
}

TEST(a_name_with_a_slash_is_not_its_last_part)
{
	set_up("");
	ck_assert_int_eq(probe("a/top", 0), -ENOENT);
	ck_assert_ptr_null(kmod_module_get_dependencies(module("a/top")));
	assert_ok(probe("top", 0));
	ck_assert_int_eq(kmod_module_remove_module(module("a/top"), 0), -ENOENT);
	ck_assert_str_eq(contents_of("kernel/loaded"), "base\ntop\n");
}

TEST(the_blacklist_gives_back_the_flag_that_asked_for_it)
{
	set_up("blacklist base");
	ck_assert_int_eq(probe("base", KMOD_PROBE_APPLY_BLACKLIST), 0x20000);
	ck_assert_int_eq(probe("top", KMOD_PROBE_APPLY_BLACKLIST_ALL), 0x10000);
	ck_assert_str_eq(contents_of("kernel/calls"), "");
	assert_ok(probe("top", KMOD_PROBE_APPLY_BLACKLIST));
	ck_assert_str_eq(contents_of("kernel/loaded"), "base\ntop\n");
}

TEST(a_driver_without_hardware_is_logged_only_on_request)
{
	set_up("");
	write_file("kernel/script/other.load", "ENODEV");
	ck_assert_int_eq(probe("other", 0), -ENODEV);
	ck_assert_str_eq(logged, "");
	kmod_set_log_priority(ctx, LOG_INFO);
	ck_assert_int_eq(probe("other", 0), -ENODEV);
	assert_contains(logged, "could not insert 'other'");
}

static int tell_command(struct kmod_module *mod, const char *command, void *data)
{
	(void)data;
	told = arena_join(test_arena, told, "run ", kmod_module_get_name(mod), ":", command, ";");
	return 0;
}

static void tell_action(struct kmod_module *mod, bool install, const char *options)
{
	told = arena_join(test_arena, told, install ? "install " : "insmod ",
			  kmod_module_get_name(mod), ":", options, ";");
}

TEST(callbacks_hear_of_each_step_and_run_the_commands)
{
	set_up("install top false");
	assert_ok(kmod_module_probe_insert_module(module("top"), 0, "a=1", tell_command, NULL,
						  tell_action));
	ck_assert_str_eq(told, "insmod base:;install top:a=1;run top:false;");
}

TEST(a_file_is_inserted_by_path)
{
	struct kmod_module *mod = NULL;
	struct kmod_module *rival = NULL;

	set_up("");
	module_write("other.ko", "parmtype=n:int");
	ck_assert_int_eq(kmod_module_new_from_path(ctx, "absent.ko", &mod), -ENOENT);
	assert_ok(kmod_module_new_from_path(ctx, "other.ko", &mod));
	ck_assert_int_eq(kmod_module_new_from_path(ctx, TEST_MODULES "/other.ko", &rival), -EEXIST);
	assert_ok(kmod_module_insert_module(mod, KMOD_INSERT_FORCE_MODVERSION, "n=5"));
	ck_assert_str_eq(contents_of("kernel/calls"), "finit other 1 n=5\n");
	ck_assert_str_eq(contents_of("kernel/sys/module/other/parameters/n"), "5\n");
	kmod_module_unref(mod);
}
