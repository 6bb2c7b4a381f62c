#include "format/symvers.h"

#include "tests/unit/unit.h"

/* "NAME OWNER CRC[ gpl][ NAMESPACE];" for each. */
static const char *describe(const struct list *exports)
{
	struct text text = { 0 };

	LIST_EACH(const struct listed_export *, export, exports) {
		const struct modrig_symbol *symbol = &export->symbol;

		text_printf(&text, "%s %s %x%s%s%s;", symbol->name,
			    export->owner ? export->owner : "-", symbol->crc,
			    symbol->gpl_only ? " gpl" : "", symbol->name_space ? " " : "",
			    symbol->name_space ? symbol->name_space : "");
	}
	return text_finish(&text, test_arena);
}

struct row {
	const char *text, *want;
};

static const struct row generations[] = {
	{ "0x12\ta\tvmlinux\n", "a - 12;" },
	{ "0x12\ta\tfs/fat\tEXPORT_SYMBOL_GPL", "a fs/fat 12 gpl;" },
	{ "0x12\ta\tNS\tvmlinux\tEXPORT_SYMBOL\n0x13\tb\t\tvmlinux\tEXPORT_SYMBOL\n",
	  "a - 12 NS;b - 13;" },
	{ "0x12\ta\tvmlinux\tEXPORT_SYMBOL_GPL\tNS\r\n", "a - 12 gpl NS;" },
};

TEST_EACH(reads_each_generation_of_module_symvers, generations)
{
	struct list exports = { 0 };

	assert_ok(symvers_parse("file", arena_strdup(test_arena, generations[_i].text), test_arena,
				&exports, &test_error));
	ck_assert_str_eq(describe(&exports), generations[_i].want);
}

static const struct row maps[] = {
	{ "0 r __ksymtab_b\n0 R __start___ksymtab_gpl\n0 r __ksymtab_a\n", "b - 0;a - 0 gpl;" },
	{ "0 r __ksymtab_b\n0 r __ksymtab_a\n0 R __start___ksymtab_gpl", "b - 0;a - 0 gpl;" },
	{ "0 r __ksymtab_b\n0 r __ksymtab_a\n", "b - 0;a - 0;" },
	{ "0 R __start___ksymtab_gpl\n0 r __ksymtab_c\n0 r __ksymtab_b\n0 r __ksymtab_a",
	  "c - 0;b - 0;a - 0;" },
	{ "0 T main\n0 r __ksymtab_a\t[fat]\n0 r __ksymtab_", "a fat 0;" },
	{ "ffffffffffffffff B The real System.map is elsewhere\n", "" },
};

TEST_EACH(tells_gpl_only_from_a_map_only_if_its_order_shows_it, maps)
{
	struct list exports = { 0 };

	symbol_map_parse(arena_strdup(test_arena, maps[_i].text), test_arena, &exports);
	ck_assert_str_eq(describe(&exports), maps[_i].want);
}
