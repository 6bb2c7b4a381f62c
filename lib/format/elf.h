/* Relocatable ELF files of either class and byte order. Only what is asked for is read. */
#pragma once

#include <elf.h>

#include "base/source.h"

#define ELF_HEAD_BYTES 64

struct elf {
	const struct source *source;
	struct arena *arena; /* Holds what has been read, and what callers are given. */
	bool is_64;
	bool big_endian;
	uint16_t machine;
	uint32_t flags;
	uint64_t table_offset;
	size_t section_count;
	struct bytes table;
	struct bytes section_names;
	struct bytes before_table; /* Read along with it, as the section names are usually there. */
};

struct elf_section {
	const char *name; /* Empty if the file gives none. */
	uint32_t type, link, info;
	uint64_t flags, offset, size, align, entry_size;
};

/* @head is the source's first ELF_HEAD_BYTES, or all of it. Returns -ENOEXEC if malformed. */
int elf_open(struct elf *elf, const struct source *source, struct bytes head, struct arena *arena,
	     struct modrig_error *err);

/* @index is below @section_count. */
struct elf_section elf_section(const struct elf *elf, size_t index);

/* The first section called @name, or 0. */
size_t elf_find(const struct elf *elf, const char *name);

/* A section's contents; empty for index 0 and for a section that has none in the file. */
int elf_read(const struct elf *elf, size_t index, struct bytes *out, struct modrig_error *err);

/* Clears SHF_ALLOC in @copy, a whole copy of the source: the kernel then overlooks the section. */
void elf_hide_section(const struct elf *elf, size_t index, uint8_t *copy);

/* A 32-bit word or, in a 64-bit file, a 64-bit one, from a range that has been checked. */
static inline uint64_t elf_word(const struct elf *elf, const uint8_t *at)
{
	return elf->is_64 ? load_u64(at, elf->big_endian) : load_u32(at, elf->big_endian);
}

struct elf_symtab {
	size_t count; /* 0 if the file has no symbol table. */
	struct bytes entries;
	struct bytes names;         /* Empty, or ends with a NUL. */
	struct bytes wide_sections; /* SHT_SYMTAB_SHNDX, for files with very many sections. */
};

/* Real section numbers can reach the SHN_ range, so the two special ones are moved out of it. */
#define ELF_ABSOLUTE UINT32_MAX
#define ELF_COMMON (UINT32_MAX - 1)

struct elf_symbol {
	const char *name; /* Empty if the file gives none. */
	uint64_t value, size;
	uint32_t section; /* SHN_UNDEF, ELF_ABSOLUTE, ELF_COMMON or an unchecked index. */
	uint8_t binding, type;
};

int elf_symtab_read(const struct elf *elf, struct elf_symtab *out, struct modrig_error *err);

/* @index is below @count. Inline, since depmod calls it a million times. */
__attribute__((always_inline)) static inline struct elf_symbol
elf_symbol(const struct elf *elf, const struct elf_symtab *symtab, size_t index)
{
#define SYMBOL_FIELD(field) \
	(entry + (elf->is_64 ? offsetof(Elf64_Sym, field) : offsetof(Elf32_Sym, field)))
	const uint8_t *entry =
		symtab->entries.data + index * (elf->is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
	uint32_t name = load_u32(SYMBOL_FIELD(st_name), elf->big_endian);
	struct elf_symbol symbol = {
		.name = name < symtab->names.size ? (const char *)symtab->names.data + name : "",
		.value = elf_word(elf, SYMBOL_FIELD(st_value)),
		.size = elf_word(elf, SYMBOL_FIELD(st_size)),
		.section = load_u16(SYMBOL_FIELD(st_shndx), elf->big_endian),
		.binding = ELF32_ST_BIND(*SYMBOL_FIELD(st_info)),
		.type = ELF32_ST_TYPE(*SYMBOL_FIELD(st_info)),
	};
#undef SYMBOL_FIELD

	if (symbol.section == SHN_ABS)
		symbol.section = ELF_ABSOLUTE;
	else if (symbol.section == SHN_COMMON)
		symbol.section = ELF_COMMON;
	else if (symbol.section == SHN_XINDEX)
		bytes_u32(symtab->wide_sections, (uint64_t)index * 4, elf->big_endian,
			  &symbol.section);
	return symbol;
}
