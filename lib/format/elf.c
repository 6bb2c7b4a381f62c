#include "format/elf.h"

#include "base/str.h"

/* The system's structs give the layout; they are never laid over the data. */
#define SIZE_OF(elf, type) ((elf)->is_64 ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define OFFSET_OF(elf, type, field) \
	((elf)->is_64 ? offsetof(Elf64_##type, field) : offsetof(Elf32_##type, field))
#define U16(elf, at, type, field) load_u16((at) + OFFSET_OF(elf, type, field), (elf)->big_endian)
#define U32(elf, at, type, field) load_u32((at) + OFFSET_OF(elf, type, field), (elf)->big_endian)
#define WORD(elf, at, type, field) elf_word(elf, (at) + OFFSET_OF(elf, type, field))

#define USUAL_SECTION_NAME_BYTES 20

static int malformed(const struct elf *elf, const char *cause, struct modrig_error *err)
{
	return fail(err, ENOEXEC, "%s: %s", elf->source->name, cause);
}

static int read_identity(struct elf *elf, struct bytes head, struct modrig_error *err)
{
	if (head.size == 0)
		return malformed(elf, "empty file", err);
	if (!bytes_start_with(head, ELFMAG, SELFMAG))
		return malformed(elf, "not an ELF file", err);
	elf->is_64 = head.size > EI_CLASS && head.data[EI_CLASS] == ELFCLASS64;
	if (head.size < SIZE_OF(elf, Ehdr))
		return malformed(elf, "truncated inside the ELF header", err);
	elf->big_endian = head.data[EI_DATA] == ELFDATA2MSB;
	if ((!elf->is_64 && head.data[EI_CLASS] != ELFCLASS32) ||
	    (!elf->big_endian && head.data[EI_DATA] != ELFDATA2LSB))
		return malformed(elf, "unknown ELF class or byte order", err);
	if (U16(elf, head.data, Ehdr, e_type) != ET_REL)
		return malformed(elf, "a program or library, not a relocatable ELF object", err);
	if (U16(elf, head.data, Ehdr, e_shentsize) != SIZE_OF(elf, Shdr))
		return malformed(elf, "damaged ELF header: wrong size of section header", err);
	elf->machine = U16(elf, head.data, Ehdr, e_machine);
	elf->flags = U32(elf, head.data, Ehdr, e_flags);
	elf->table_offset = WORD(elf, head.data, Ehdr, e_shoff);
	return 0;
}

static int read_table(struct elf *elf, uint64_t count, struct modrig_error *err)
{
	if (count == 0 || count > UINT32_MAX || elf->table_offset == 0)
		return malformed(elf, "damaged ELF header: no section table", err);

	uint64_t size = count * SIZE_OF(elf, Shdr);
	uint64_t lead = count * USUAL_SECTION_NAME_BYTES;
	struct bytes both;

	if (lead > elf->table_offset)
		lead = elf->table_offset;

	int status = source_read(elf->source, elf->table_offset - lead, lead + size, elf->arena,
				 &both, err);

	if (status < 0)
		return status;
	elf->before_table = (struct bytes){ both.data, (size_t)lead };
	elf->table = (struct bytes){ both.data + lead, (size_t)size };
	elf->section_count = (size_t)count;
	return 0;
}

int elf_open(struct elf *elf, const struct source *source, struct bytes head, struct arena *arena,
	     struct modrig_error *err)
{
	*elf = (struct elf){ .source = source, .arena = arena };

	int status = read_identity(elf, head, err);

	if (status < 0)
		return status;

	uint16_t count = U16(elf, head.data, Ehdr, e_shnum);
	uint32_t names = U16(elf, head.data, Ehdr, e_shstrndx);

	/* Numbers too large for the header are kept in section 0. */
	status = read_table(elf, count ? count : 1, err);
	if (status == 0 && count == 0)
		status = read_table(elf, elf_section(elf, 0).size, err);
	if (status < 0)
		return status;
	if (names == SHN_XINDEX)
		names = elf_section(elf, 0).link;
	status = elf_read(elf, names, &elf->section_names, err);
	if (status == 0 &&
	    (!elf->section_names.size || elf->section_names.data[elf->section_names.size - 1]))
		return malformed(elf, "damaged table of section names", err);
	return status;
}

static const uint8_t *header_of(const struct elf *elf, size_t index)
{
	return elf->table.data + index * SIZE_OF(elf, Shdr);
}

static const char *name_of(const struct elf *elf, size_t index)
{
	const char *name =
		bytes_string(elf->section_names, U32(elf, header_of(elf, index), Shdr, sh_name));

	return name ? name : "";
}

struct elf_section elf_section(const struct elf *elf, size_t index)
{
	const uint8_t *header = header_of(elf, index);

	return (struct elf_section){
		.name = name_of(elf, index),
		.type = U32(elf, header, Shdr, sh_type),
		.link = U32(elf, header, Shdr, sh_link),
		.info = U32(elf, header, Shdr, sh_info),
		.flags = WORD(elf, header, Shdr, sh_flags),
		.offset = WORD(elf, header, Shdr, sh_offset),
		.size = WORD(elf, header, Shdr, sh_size),
		.align = WORD(elf, header, Shdr, sh_addralign),
		.entry_size = WORD(elf, header, Shdr, sh_entsize),
	};
}

size_t elf_find(const struct elf *elf, const char *name)
{
	for (size_t index = 1; index < elf->section_count; index++) {
		const char *other = name_of(elf, index);

		/* Nearly all names start with a dot, so the second byte says the most. */
		if (other[0] == name[0] && other[0] && other[1] == name[1] &&
		    str_equal(other, name))
			return index;
	}
	return 0;
}

int elf_read(const struct elf *elf, size_t index, struct bytes *out, struct modrig_error *err)
{
	if (index >= elf->section_count)
		return malformed(elf, "damaged ELF file: a section number is out of range", err);

	struct elf_section section = elf_section(elf, index);

	if (index == 0 || section.type == SHT_NOBITS || section.size == 0) {
		*out = bytes_of("");
		return 0;
	}
	if (bytes_slice(elf->before_table,
			section.offset - (elf->table_offset - elf->before_table.size), section.size,
			out))
		return 0;
	return source_read(elf->source, section.offset, section.size, elf->arena, out, err);
}

void elf_hide_section(const struct elf *elf, size_t index, uint8_t *copy)
{
	uint8_t *flags = copy + elf->table_offset + index * SIZE_OF(elf, Shdr) +
			 OFFSET_OF(elf, Shdr, sh_flags);

	flags[elf->big_endian ? SIZE_OF(elf, Addr) - 1 : 0] &= (uint8_t)~SHF_ALLOC;
}

static size_t find_type(const struct elf *elf, uint32_t type)
{
	/* Linkers put the symbol tables near the end. */
	size_t index = elf->section_count - 1;

	while (index && U32(elf, header_of(elf, index), Shdr, sh_type) != type)
		index--;
	return index;
}

static int read_symbols_and_names(const struct elf *elf, size_t index, struct elf_symtab *out,
				  struct modrig_error *err)
{
	struct elf_section entries = elf_section(elf, index);
	struct elf_section names =
		elf_section(elf, entries.link < elf->section_count ? entries.link : 0);
	struct bytes both;
	int status;

	/* They are usually neighbours, which one read serves. */
	if (names.type == SHT_STRTAB && range_fits(elf->source->size, names.offset, names.size) &&
	    entries.size <= names.offset && names.offset - entries.size == entries.offset) {
		status = source_read(elf->source, entries.offset, entries.size + names.size,
				     elf->arena, &both, err);
		if (status == 0) {
			bytes_slice(both, 0, entries.size, &out->entries);
			bytes_slice(both, entries.size, names.size, &out->names);
		}
		return status;
	}
	status = elf_read(elf, index, &out->entries, err);
	return status < 0 ? status : elf_read(elf, entries.link, &out->names, err);
}

int elf_symtab_read(const struct elf *elf, struct elf_symtab *out, struct modrig_error *err)
{
	struct elf_symtab symtab = { 0 };
	size_t index = find_type(elf, SHT_SYMTAB);
	int status = index ? read_symbols_and_names(elf, index, &symtab, err) : 0;

	if (status == 0 && elf->section_count >= SHN_LORESERVE)
		status =
			elf_read(elf, find_type(elf, SHT_SYMTAB_SHNDX), &symtab.wide_sections, err);
	if (status < 0)
		return status;
	if (symtab.names.size && symtab.names.data[symtab.names.size - 1])
		return malformed(elf, "damaged table of symbol names", err);
	symtab.count = symtab.entries.size / SIZE_OF(elf, Sym);
	*out = symtab;
	return 0;
}
