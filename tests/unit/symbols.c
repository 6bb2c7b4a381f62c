#include "tests/unit/unit.h"

#define EXPORTS "no:api export:plain,crc=0x11 export:shared,gpl,ns=SPACE,crc=0xfedcba98 "
#define IMPORTS "import:needed,crc=0x22 import:maybe,weak version:module_layout,crc=0x33 "

/* As "name[,weak][,gpl][,ns][,crc]" with spaces between. */
static const char *symbols_of(const char *spec, enum modrig_symbol_kind kind)
{
	const struct modrig_symbols *symbols;
	struct modrig_image *image;
	struct text text = { 0 };

	module_write("m.ko", spec);
	assert_ok(modrig_image_open("m.ko", &image, &test_error));
	assert_ok(modrig_image_symbols(image, kind, &symbols, &test_error));
	modrig_image_close(image);
	for (size_t i = 0; i < symbols->count; i++) {
		const struct modrig_symbol *symbol = symbols->items[i];

		text_add_word(&text, " ", symbol->name);
		text_printf(&text, "%s%s", symbol->weak ? ",weak" : "",
			    symbol->gpl_only ? ",gpl" : "");
		if (symbol->name_space)
			text_printf(&text, ",%s", symbol->name_space);
		if (symbol->has_crc)
			text_printf(&text, ",%x", symbol->crc);
	}
	modrig_free(symbols);
	return text_finish(&text, test_arena);
}

static const char *const forms[] = {
	"",
	"class:32",
	"order:big machine:22",
	"class:32 order:big machine:20",
	"crcs:absolute no:name",
	"crcs:absolute class:32 order:big",
	"exports:flags",
	"versions:extended",
	"versions:extended class:32 order:big",
	"signature:dummy",
	"sections:65270",
	"sections:65520 class:32 order:big",
	"sections:70000",
};

TEST_EACH(every_form_of_module_gives_the_same_symbols, forms)
{
	const char *spec = arena_join(test_arena, EXPORTS IMPORTS, forms[_i]);

	ck_assert_str_eq(symbols_of(spec, MODRIG_SYMBOLS_EXPORTS),
			 "plain,11 shared,gpl,SPACE,fedcba98");
	ck_assert_str_eq(symbols_of(spec, MODRIG_SYMBOLS_IMPORTS),
			 "needed,22 maybe,weak module_layout,33");
	ck_assert_str_eq(symbols_of(spec, MODRIG_SYMBOLS_VERSIONS), "needed,22 module_layout,33");
}

TEST(a_stripped_module_keeps_its_exports_but_not_their_namespaces)
{
	ck_assert_str_eq(symbols_of(EXPORTS "symbols:stripped", MODRIG_SYMBOLS_EXPORTS),
			 "plain shared");
}

TEST(an_export_without_a_crc_is_listed_beside_those_with_one)
{
	ck_assert_str_eq(symbols_of("export:other,crc=1", MODRIG_SYMBOLS_EXPORTS), "other,1 m_api");
}

TEST(a_leading_underscore_is_not_part_of_an_export)
{
	ck_assert_str_eq(symbols_of("symbols:underscore", MODRIG_SYMBOLS_EXPORTS), "m_api");
}

TEST(a_module_without_a_symbol_table_has_strings_and_versions)
{
	ck_assert_str_eq(symbols_of("no:symtab", MODRIG_SYMBOLS_EXPORTS), "m_api");
	ck_assert_str_eq(symbols_of(IMPORTS "no:symtab", MODRIG_SYMBOLS_IMPORTS),
			 "needed,22 module_layout,33");
}

TEST(extended_versions_hold_long_names)
{
#define LONG_NAME "_RNvNtCs0123456789_6kernel5print11call_printk_with_a_name_past_the_old_limit"
	ck_assert_str_eq(
		symbols_of("versions:extended import:" LONG_NAME ",crc=7", MODRIG_SYMBOLS_IMPORTS),
		LONG_NAME ",7");
}
