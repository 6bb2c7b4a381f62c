/* A module file: compression, ELF, .modinfo, symbols, versions and parameters. */
#include "check/param_declared.h"
#include "format/layout.h"
#include "format/records.h"
#include "format/symbols.h"
#include "tests/fuzz/fuzz.h"
#include "tree/info.h"

static void touch_symbols(const struct list *symbols)
{
	LIST_EACH(const struct modrig_symbol *, symbol, symbols) {
		fuzz_touch(symbol->name);
		fuzz_touch(symbol->name_space);
	}
}

static void touch_parameters(struct modrig_image *image)
{
	struct declarations declared = { 0 };

	declarations_read(image, &declared, NULL);
	LIST_EACH(const struct declaration *, entry, &declared.all) {
		fuzz_touch(entry->name);
		param_type_accepts(&entry->type, entry->description);
	}
}

static void touch_description(struct modrig_image *image, struct arena *arena)
{
	struct modrig_inspection inspection = { 0 };
	struct modrig_info info = { 0 };

	layout_measure(&image->elf, (struct layout_rules){ 0 }, &inspection, NULL);
	info_of_image(image, NULL, arena, &info, NULL);
	for (size_t i = 0; i < info.fields.count; i++)
		fuzz_touch(info.fields.items[i]->value);
}

void fuzz(struct bytes input, struct arena *arena)
{
	struct modrig_image image = { 0 };
	struct modrig_error err;
	struct symbols symbols;
	struct bytes records;

	if (image_open_memory(&image, "input", input, &err) == 0 &&
	    image_modinfo(&image, &records, &err) == 0) {
		uint8_t *copy = arena_bytes(arena, (size_t)image.contents.size);

		for (const char *record; (record = records_next(&records));)
			fuzz_touch(record);
		for (size_t i = 0; copy && i < image.elf.section_count; i++) {
			fuzz_touch(elf_section(&image.elf, i).name);
			elf_hide_section(&image.elf, i, copy);
		}
		touch_parameters(&image);
		touch_description(&image, arena);
		if (symbols_read_all(&image.elf, &symbols, &err) == 0) {
			touch_symbols(&symbols.exports);
			touch_symbols(&symbols.imports);
			touch_symbols(&symbols.versions);
		}
	}
	image_release(&image);
}
