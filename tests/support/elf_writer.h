/* Builds a relocatable ELF file. It shares no code with the reader that it is there to test. */
#pragma once

#include <elf.h>

#include "base/list.h"
#include "tests/support/support.h"

struct written_section {
	const char *name;
	uint32_t index, type, link, info;
	uint64_t flags, entry_size;
	struct text data;
};

/* Set the first three fields and zero the rest. */
struct elf_writer {
	bool is_64;
	bool big_endian;
	uint16_t machine;
	struct arena arena;
	struct list sections;
	struct list symbols;
};

/* Adds an allocated section of program data, even if another has that name. */
struct written_section *writer_add_section(struct elf_writer *writer, const char *name);

/* The last section called @name, which is added if there is none. */
struct written_section *writer_section(struct elf_writer *writer, const char *name);

void writer_number(const struct elf_writer *writer, struct text *to, uint64_t value, size_t size);
void writer_zeros(struct text *to, size_t count);

/* Adds @string with its NUL, and gives its offset. */
size_t writer_string(struct text *to, const char *string);

#define WRITTEN_ABSOLUTE UINT32_MAX

/* @section is an index, SHN_UNDEF or WRITTEN_ABSOLUTE. */
void writer_symbol(struct elf_writer *writer, const char *name, unsigned binding, uint32_t section,
		   uint64_t value);

/* Puts the file in @out, which is empty, and releases @writer. */
void writer_finish(struct elf_writer *writer, struct text *out);
