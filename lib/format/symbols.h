/* What a module exports and imports, and the versions of both. */
#pragma once

#include "base/list.h"
#include "format/elf.h"

/* Lists of struct modrig_symbol, in the ELF file's arena. */
struct symbols {
	struct list exports;
	struct list imports;
	struct list versions;
	size_t undefined_count; /* The imports after these are named only by a version. */
	const char *common;     /* A COMMON symbol, which no kernel accepts; or NULL. */
};

/* The names of exports and imports, and whether an import is weak: all that an index needs. */
int symbols_read_names(const struct elf *elf, struct symbols *out, struct modrig_error *err);

/* Also every CRC, licence and namespace, the version table, and imports that only it names. */
int symbols_read_all(const struct elf *elf, struct symbols *out, struct modrig_error *err);

/* The length of the version table, without reading it. */
size_t symbols_count_versions(const struct elf *elf);

/* NULL if memory runs out. */
struct modrig_symbol *symbol_copy(struct arena *arena, const struct modrig_symbol *symbol);
