#include "tests/support/elf_writer.h"

#include "base/str.h"

struct written_symbol {
	const char *name;
	unsigned binding;
	uint32_t section;
	uint64_t value;
};

struct written_section *writer_add_section(struct elf_writer *writer, const char *name)
{
	struct written_section *section = arena_new(&writer->arena, struct written_section);

	if (!list_add(&writer->arena, &writer->sections, section))
		die("out of memory");
	section->name = name;
	section->index = (uint32_t)writer->sections.count;
	section->type = SHT_PROGBITS;
	section->flags = SHF_ALLOC;
	return section;
}

struct written_section *writer_section(struct elf_writer *writer, const char *name)
{
	for (size_t i = writer->sections.count; i--;) {
		struct written_section *section = writer->sections.items[i];

		if (str_equal(section->name, name))
			return section;
	}
	return writer_add_section(writer, name);
}

void writer_number(const struct elf_writer *writer, struct text *to, uint64_t value, size_t size)
{
	uint8_t bytes[8];

	for (size_t i = 0; i < size; i++)
		bytes[writer->big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
	text_add_bytes(to, bytes, size);
}

static void add_word(const struct elf_writer *writer, struct text *to, uint64_t value)
{
	writer_number(writer, to, value, writer->is_64 ? 8 : 4);
}

void writer_zeros(struct text *to, size_t count)
{
	char *room = text_reserve(to, count);

	if (!room)
		die("out of memory");
	memset(room, 0, count);
	to->size += count;
}

size_t writer_string(struct text *to, const char *string)
{
	size_t offset = to->size;

	text_add_bytes(to, string, strlen(string) + 1);
	return offset;
}

void writer_symbol(struct elf_writer *writer, const char *name, unsigned binding, uint32_t section,
		   uint64_t value)
{
	struct written_symbol *symbol = arena_new(&writer->arena, struct written_symbol);

	if (!name || !list_add(&writer->arena, &writer->symbols, symbol))
		die("out of memory");
	*symbol = (struct written_symbol){ name, binding, section, value };
}

static struct written_section *add_table(struct elf_writer *writer, const char *name, uint32_t type)
{
	struct written_section *table = writer_add_section(writer, name);

	table->type = type;
	table->flags = 0;
	return table;
}

struct symbol_tables {
	struct written_section *entries, *names, *wide_sections;
};

static void put_symbol(const struct elf_writer *writer, const struct symbol_tables *tables,
		       const struct written_symbol *symbol)
{
	struct text *to = &tables->entries->data;
	bool is_absolute = symbol->section == WRITTEN_ABSOLUTE;
	bool is_wide = !is_absolute && symbol->section >= SHN_LORESERVE;

	writer_number(writer, to, writer_string(&tables->names->data, symbol->name), 4);
	if (!writer->is_64) {
		add_word(writer, to, symbol->value);
		add_word(writer, to, 0);
	}
	writer_number(writer, to, symbol->binding << 4, 1);
	writer_number(writer, to, 0, 1);
	writer_number(writer, to,
		      is_absolute ? SHN_ABS
		      : is_wide   ? SHN_XINDEX
				  : symbol->section,
		      2);
	if (writer->is_64) {
		add_word(writer, to, symbol->value);
		add_word(writer, to, 0);
	}
	if (tables->wide_sections)
		writer_number(writer, &tables->wide_sections->data, is_wide ? symbol->section : 0,
			      4);
}

static void add_symbol_tables(struct elf_writer *writer)
{
	struct symbol_tables tables = { .entries = add_table(writer, ".symtab", SHT_SYMTAB) };

	tables.names = add_table(writer, ".strtab", SHT_STRTAB);
	tables.entries->link = tables.names->index;
	tables.entries->entry_size = writer->is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
	if (writer->sections.count >= SHN_LORESERVE) {
		tables.wide_sections = add_table(writer, ".symtab_shndx", SHT_SYMTAB_SHNDX);
		tables.wide_sections->link = tables.entries->index;
		tables.wide_sections->entry_size = 4;
	}
	put_symbol(writer, &tables, &(struct written_symbol){ .name = "" });
	LIST_EACH(const struct written_symbol *, symbol, &writer->symbols) {
		if (symbol->binding == STB_LOCAL)
			put_symbol(writer, &tables, symbol);
	}
	tables.entries->info = (uint32_t)(tables.entries->data.size / tables.entries->entry_size);
	LIST_EACH(const struct written_symbol *, symbol, &writer->symbols) {
		if (symbol->binding != STB_LOCAL)
			put_symbol(writer, &tables, symbol);
	}
}

static void put_section_header(const struct elf_writer *writer, struct text *to,
			       const struct written_section *section, size_t name, size_t offset)
{
	writer_number(writer, to, name, 4);
	writer_number(writer, to, section->type, 4);
	add_word(writer, to, section->flags);
	add_word(writer, to, 0);
	add_word(writer, to, offset);
	add_word(writer, to, section->data.size);
	writer_number(writer, to, section->link, 4);
	writer_number(writer, to, section->info, 4);
	add_word(writer, to, section->index != 0);
	add_word(writer, to, section->entry_size);
}

static size_t header_size(const struct elf_writer *writer)
{
	return writer->is_64 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
}

static void put_header(const struct elf_writer *writer, struct text *to, size_t table_offset)
{
	size_t last = writer->sections.count;

	text_add(to, ELFMAG);
	text_add_char(to, writer->is_64 ? ELFCLASS64 : ELFCLASS32);
	text_add_char(to, writer->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
	text_add_char(to, EV_CURRENT);
	writer_zeros(to, EI_NIDENT - EI_OSABI);
	writer_number(writer, to, ET_REL, 2);
	writer_number(writer, to, writer->machine, 2);
	writer_number(writer, to, EV_CURRENT, 4);
	add_word(writer, to, 0);
	add_word(writer, to, 0);
	add_word(writer, to, table_offset);
	writer_number(writer, to, 0, 4);
	writer_number(writer, to, header_size(writer), 2);
	writer_number(writer, to, 0, 4);
	writer_number(writer, to, writer->is_64 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
	writer_number(writer, to, last + 1 < SHN_LORESERVE ? last + 1 : 0, 2);
	writer_number(writer, to, last < SHN_LORESERVE ? last : SHN_XINDEX, 2);
}

void writer_finish(struct elf_writer *writer, struct text *out)
{
	struct text body = { 0 };
	struct text table = { 0 };

	if (writer->symbols.count)
		add_symbol_tables(writer);

	struct written_section *names = add_table(writer, ".shstrtab", SHT_STRTAB);
	/* Section 0 holds the numbers that do not fit in the file's header. */
	struct written_section first = {
		.data.size = names->index + 1 < SHN_LORESERVE ? 0 : names->index + 1,
		.link = names->index < SHN_LORESERVE ? 0 : names->index,
	};

	put_section_header(writer, &table, &first, writer_string(&names->data, ""), 0);
	LIST_EACH(struct written_section *, section, &writer->sections) {
		size_t name = writer_string(&names->data, section->name);

		put_section_header(writer, &table, section, name, header_size(writer) + body.size);
		text_add_bytes(&body, text_string(&section->data), section->data.size);
		writer_zeros(&body, -(header_size(writer) + body.size) % 8);
		text_release(&section->data);
	}
	put_header(writer, out, header_size(writer) + body.size);
	text_add_bytes(out, body.data, body.size);
	text_add_bytes(out, table.data, table.size);
	text_release(&body);
	text_release(&table);
	arena_release(&writer->arena);
}
