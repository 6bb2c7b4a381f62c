#include "tree/info.h"
#include "format/records.h"
#include "tests/support/module.h"
#include "tests/unit/unit.h"

static const char builtins[] = "core.license=GPL\0core_x.parm=z:no\0core.parmtype=late:int";

TEST(fields_keep_their_order_and_parameters_are_merged)
{
	const struct modrig_info *info;
	struct modrig_image *image;

	module_write("a-b.ko", "no:name no:vermagic no:license no:depends parmtype=x:int "
			       "parm=y:why parm=x:ex parm=broken alias=q");
	assert_ok(modrig_image_open("a-b.ko", &image, &test_error));
	assert_ok(modrig_image_info(image, &info, &test_error));
	modrig_image_close(image);
	ck_assert_str_eq(info->name, "a_b");
	ck_assert_uint_eq(info->fields.count, 5);
	ck_assert_str_eq(info->fields.items[0]->key, "parmtype");
	ck_assert_str_eq(info->fields.items[4]->value, "q");
	ck_assert_uint_eq(info->parameters.count, 2);
	ck_assert_str_eq(info->parameters.items[0]->name, "y");
	ck_assert_ptr_null(info->parameters.items[0]->type);
	ck_assert_str_eq(info->parameters.items[1]->type, "int");
	ck_assert_str_eq(info->parameters.items[1]->description, "ex");
	modrig_free(info);
}

TEST(a_builtin_shows_its_first_run_but_declares_them_all)
{
	const struct modrig_module core = { .name = "core", .builtin = true };
	const struct modrig_info *info;
	struct bytes records;

	write_bytes(TEST_MODULES "/modules.builtin.modinfo",
		    (struct bytes){ (const uint8_t *)builtins, sizeof(builtins) - 1 });

	struct modrig_tree *tree = test_tree("");

	assert_ok(modrig_module_info(tree, &core, &info, &test_error));
	ck_assert_ptr_null(info->path);
	ck_assert_uint_eq(info->fields.count, 1);
	modrig_free(info);
	assert_ok(info_records(tree, &core, test_arena, &records, &test_error));
	ck_assert_str_eq(records_value(records, "parmtype"), "late:int");
	ck_assert_ptr_null(records_value(records, "parm"));
}

TEST(a_module_needs_a_file_or_a_builtin)
{
	const struct modrig_module absent = { .name = "absent" };
	const struct modrig_info *info = NULL;

	assert_fails(modrig_module_info(test_tree(""), &absent, &info, &test_error), ENOENT,
		     "absent not found");
	ck_assert_ptr_null(info);
}
