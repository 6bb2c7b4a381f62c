#include "check/param_declared.h"

#include "base/str.h"
#include "format/name.h"
#include "tree/info.h"

#define SYMBOL_PREFIX "__param_"
#define NAME_SYMBOL_PREFIX "__param_str_"
#define PREFIXED_NAME_BYTES 256 /* The kernel allows a prefix no longer than a module's name. */

static const struct declaration universal[] = {
	{ .name = "async_probe" },
	{ .name = "dyndbg" },
};

struct declaration *declarations_add(struct declarations *declared, struct arena *arena,
				     const char *name)
{
	struct declaration *entry = name ? table_get(&declared->by_name, name) : NULL;

	if (entry || !name)
		return entry;
	entry = arena_new(arena, struct declaration);
	if (!list_add(arena, &declared->all, entry))
		return NULL;
	entry->name = name;
	table_put(arena, &declared->by_name, name, entry);
	return entry;
}

const struct declaration *declarations_find(const struct declarations *declared,
					    struct arena *arena, const char *name)
{
	char *key = arena_strdup(arena, name);

	if (!key)
		return NULL;
	name_normalise(key);

	const struct declaration *entry = table_get(&declared->by_name, key);

	/* The kernel compares these two byte for byte. */
	for (size_t i = 0; !entry && i < COUNT_OF(universal); i++) {
		if (str_equal(name, universal[i].name))
			entry = &universal[i];
	}
	return entry;
}

void declarations_from_records(struct bytes records, bool is_64, struct arena *arena,
			       struct declarations *out)
{
	struct list recorded = { 0 };

	info_parameters(records, arena, &recorded);
	LIST_EACH(const struct modrig_parameter *, parameter, &recorded) {
		struct declaration *entry = declarations_add(out, arena, parameter->name);

		if (entry) {
			entry->type_name = parameter->type;
			entry->type = param_type_named(parameter->type, is_64);
			entry->description = parameter->description;
		}
	}
}

/* The __param section: a struct kernel_param for each, ending in the words ops, mode and value. */
struct param_section {
	const struct elf *elf;
	struct elf_symtab symtab;
	struct bytes contents;
	size_t word;
	bool *is_foreign; /* For each word: it points at something other than a standard parser. */
};

static int read_relocations(struct param_section *section, struct modrig_error *err)
{
	const struct elf *elf = section->elf;
	size_t with_addends = elf_find(elf, ".rela__param");
	size_t word = section->word;
	size_t size = (with_addends ? 3 : 2) * word;
	struct bytes table = { 0 };
	struct bytes entry;
	int status = elf_read(elf, with_addends ? with_addends : elf_find(elf, ".rel__param"),
			      &table, err);

	section->is_foreign = arena_array(elf->arena, section->contents.size / word + 1, 1);
	if (!section->is_foreign)
		return fail_memory(err);
	for (size_t at = 0; bytes_slice(table, at, size, &entry); at += size) {
		uint64_t offset = elf_word(elf, entry.data);
		uint64_t index = elf_word(elf, entry.data + word) >> (elf->is_64 ? 32 : 8);

		if (offset < section->contents.size && index < section->symtab.count)
			section->is_foreign[offset / word] = !str_after(
				elf_symbol(elf, &section->symtab, (size_t)index).name, "param_");
	}
	return status;
}

static void add_symbol(const struct param_section *section, const struct elf_symbol *symbol,
		       struct declaration *entry)
{
	size_t word = section->word;

	entry->has_symbol = true;
	if (symbol->size < 3 * word ||
	    !range_fits(section->contents.size, symbol->value, symbol->size))
		return;

	size_t end = (size_t)(symbol->value + symbol->size);

	entry->mode = load_u16(section->contents.data + end - 2 * word, section->elf->big_endian);
	/* kvm calls nx_huge_pages a bool, and its own parser also takes "auto". */
	if (section->is_foreign[end / word - 3])
		entry->type = (struct param_type){ 0 };
}

/* A module can put a prefix before its names: mmc_block's are "mmcblk.NAME". */
static void take_real_name(const struct elf *elf, const struct elf_symbol *symbol,
			   struct declaration *entry)
{
	struct bytes text;

	if (symbol->section < elf->section_count && symbol->size > strlen(entry->name) + 1 &&
	    symbol->size <= PREFIXED_NAME_BYTES &&
	    source_read(elf->source, elf_section(elf, symbol->section).offset + symbol->value,
			symbol->size, elf->arena, &text, NULL) == 0 &&
	    bytes_string(text, 0) && str_ends_with((const char *)text.data, entry->name))
		entry->name = (const char *)text.data;
}

/* Returns whether there were any: stripping removes them. */
static bool read_symbols(const struct param_section *section, size_t index,
			 struct declarations *found)
{
	const struct elf *elf = section->elf;
	bool any = false;

	for (size_t i = 1; i < section->symtab.count; i++) {
		struct elf_symbol symbol = elf_symbol(elf, &section->symtab, i);
		bool is_parameter = symbol.section == index;
		struct declaration *entry = declarations_add(
			found, elf->arena,
			str_after(symbol.name, is_parameter ? SYMBOL_PREFIX : NAME_SYMBOL_PREFIX));

		if (entry && is_parameter)
			add_symbol(section, &symbol, entry);
		else if (entry)
			take_real_name(elf, &symbol, entry);
		any |= entry && is_parameter;
	}
	return any;
}

int declarations_read(struct modrig_image *image, struct declarations *out,
		      struct modrig_error *err)
{
	const struct elf *elf = &image->elf;
	struct declarations found = { 0 };
	struct bytes records;
	int status = image_modinfo(image, &records, err);

	if (status < 0)
		return status;

	struct param_section section = { .elf = elf, .word = elf->is_64 ? 8 : 4 };
	size_t index = elf_find(elf, "__param");

	declarations_from_records(records, elf->is_64, elf->arena, &found);
	status = elf_read(elf, index, &section.contents, err);
	if (status == 0 && index)
		status = elf_symtab_read(elf, &section.symtab, err);
	if (status == 0)
		status = read_relocations(&section, err);

	bool has_symbols = status == 0 && read_symbols(&section, index, &found);

	/* A description can outlive its parameter, or misspell it. */
	LIST_EACH(const struct declaration *, entry, &found.all) {
		if (entry->has_symbol || entry->type_name || !has_symbols) {
			list_add(elf->arena, &out->all, entry);
			table_put(elf->arena, &out->by_name, entry->name, entry);
		}
	}
	return status < 0 ? status : arena_check(elf->arena, err);
}
