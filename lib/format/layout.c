#include "format/layout.h"

#include "base/str.h"

#define PAGE_BYTES 4096U
#define MOST_BYTES \
	(UINT64_C(1) << 48) /* Sums stop here, so that a damaged file cannot wrap them. */

/* Each has its own protection, and so its own pages. */
enum region {
	REGION_CODE,
	REGION_READ_ONLY,
	REGION_READ_ONLY_LATER,
	REGION_DATA,
	REGION_SYMBOLS,
	REGION_COUNT
};

enum modrig_residence layout_residence(const struct elf_section *section, struct layout_rules rules)
{
	const char *name = section->name;
	const char *unwound = str_after(name, ".ARM.exidx");

	if (!(section->flags & SHF_ALLOC) || str_equal(name, ".modinfo") ||
	    str_equal(name, "__versions") || str_after(name, "__version_ext_"))
		return MODRIG_RESIDENCE_NONE;
	if (str_equal(name, ".data..percpu"))
		return MODRIG_RESIDENCE_PER_CPU;
	if (unwound || (unwound = str_after(name, ".ARM.extab")))
		name = unwound;
	if (str_after(name, ".init") || (!rules.can_unload && str_after(name, ".exit")))
		return MODRIG_RESIDENCE_INIT;
	return MODRIG_RESIDENCE_CORE;
}

static enum region region_of(const struct elf_section *section)
{
	if (section->flags & SHF_EXECINSTR)
		return REGION_CODE;
	if (!(section->flags & SHF_WRITE))
		return REGION_READ_ONLY;
	if (str_equal(section->name, ".data..ro_after_init") ||
	    str_equal(section->name, "__jump_table"))
		return REGION_READ_ONLY_LATER;
	return REGION_DATA;
}

static uint64_t capped(uint64_t size)
{
	return size < MOST_BYTES ? size : MOST_BYTES;
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
	return unit ? (size + unit - 1) / unit * unit : size;
}

static void place(uint64_t *end, uint64_t size, uint64_t align)
{
	*end = capped(round_up(*end, capped(align)) + capped(size));
}

/* kallsyms holds every symbol during init, and then those in what stays; each has a type letter. */
static int place_symbols(const struct elf *elf, struct layout_rules rules, uint64_t *core,
			 uint64_t *init, struct modrig_error *err)
{
	size_t entry_size = (elf->is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)) + 1;
	bool *stays = arena_array(elf->arena, elf->section_count, sizeof(*stays));
	struct elf_symtab symtab;
	int status = stays ? elf_symtab_read(elf, &symtab, err) : fail_memory(err);

	if (status < 0)
		return status;
	for (size_t i = 1; i < elf->section_count; i++) {
		struct elf_section section = elf_section(elf, i);
		enum modrig_residence residence = layout_residence(&section, rules);

		stays[i] =
			residence == MODRIG_RESIDENCE_CORE || residence == MODRIG_RESIDENCE_PER_CPU;
	}
	for (size_t i = 0; i < symtab.count; i++) {
		struct elf_symbol symbol = elf_symbol(elf, &symtab, i);

		if (i == 0 ||
		    (*symbol.name && symbol.section < elf->section_count && stays[symbol.section]))
			*core += entry_size + strnlen(symbol.name, PAGE_BYTES) + 1;
	}
	*init = (uint64_t)symtab.count * entry_size + symtab.names.size;
	return 0;
}

static struct modrig_memory sum(const uint64_t regions[REGION_COUNT], struct layout_rules rules)
{
	uint64_t data = round_up(regions[REGION_DATA], rules.symbols_share_data ? 8 : PAGE_BYTES);
	struct modrig_memory memory = {
		.code = regions[REGION_CODE],
		.read_only = regions[REGION_READ_ONLY] + regions[REGION_READ_ONLY_LATER],
		.data = regions[REGION_DATA],
		.symbols = regions[REGION_SYMBOLS],
		.total = round_up(data + regions[REGION_SYMBOLS], PAGE_BYTES),
	};

	for (enum region region = REGION_CODE; region < REGION_DATA; region++)
		memory.total += round_up(regions[region], PAGE_BYTES);
	return memory;
}

int layout_measure(const struct elf *elf, struct layout_rules rules, struct modrig_inspection *out,
		   struct modrig_error *err)
{
	uint64_t core[REGION_COUNT] = { 0 };
	uint64_t init[REGION_COUNT] = { 0 };

	for (size_t i = 1; i < elf->section_count; i++) {
		struct elf_section section = elf_section(elf, i);
		enum modrig_residence residence = layout_residence(&section, rules);
		uint64_t *regions = residence == MODRIG_RESIDENCE_CORE ? core : init;

		if (residence == MODRIG_RESIDENCE_PER_CPU)
			out->per_cpu = section.size;
		else if (residence != MODRIG_RESIDENCE_NONE)
			place(&regions[region_of(&section)], section.size, section.align);
	}

	int status = place_symbols(elf, rules, &core[REGION_SYMBOLS], &init[REGION_SYMBOLS], err);

	out->core = sum(core, rules);
	out->init = sum(init, rules);
	return status;
}
