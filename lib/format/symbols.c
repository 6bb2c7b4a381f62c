#include "format/symbols.h"

#include "base/str.h"
#include "base/table.h"
#include "format/records.h"

#define VERSION_ENTRY_BYTES 64
#define KFLAG_GPL_ONLY 1 /* In __kflagstab, which replaces __ksymtab_gpl in Linux 7.1. */

static struct modrig_symbol *add(struct arena *arena, struct list *list, const char *name)
{
	struct modrig_symbol *symbol = arena_new(arena, struct modrig_symbol);

	if (!list_add(arena, list, symbol))
		return NULL;
	symbol->name = name;
	return symbol;
}

static bool is_import(const struct elf *elf, const struct elf_symbol *symbol)
{
	bool is_sparc = elf->machine == EM_SPARC || elf->machine == EM_SPARCV9;

	return symbol->section == SHN_UNDEF && symbol->name[0] &&
	       !(is_sparc && symbol->type == STT_SPARC_REGISTER);
}

/* The export that a symbol called @prefix + NAME describes, or NULL. */
static inline const char *described_export(const struct elf_symbol *symbol, const char *prefix)
{
	const char *start = symbol->name;

	if (start[0] != '_' || start[1] != '_' || symbol->section == SHN_UNDEF ||
	    symbol->type == STT_SECTION)
		return NULL;
	/* Some architectures put one more underscore before every C name. */
	start += start[2] == '_';

	/* Most symbols that get this far differ at once, which spares a call. */
	const char *name = start[2] == prefix[2] && start[3] && start[4] == prefix[4]
				   ? str_after(start, prefix)
				   : NULL;

	return name && *name ? name : NULL;
}

/*
 * Stripping removes the local symbols that mark exports. The strings that name them stay, mixed
 * with namespaces; those that are also global symbols of the module are the exports.
 */
static int find_stripped_exports(const struct elf *elf, const struct elf_symtab *symtab,
				 struct list *exports, struct modrig_error *err)
{
	struct table defined = { 0 };
	struct bytes strings;
	int status = records_read(elf, "__ksymtab_strings", &strings, err);

	if (status < 0 || strings.size == 0)
		return status;
	for (size_t i = 1; i < symtab->count; i++) {
		struct elf_symbol symbol = elf_symbol(elf, symtab, i);

		if (symbol.section != SHN_UNDEF && symbol.binding != STB_LOCAL)
			table_add(elf->arena, &defined, symbol.name);
	}
	for (const char *name; (name = records_next(&strings));) {
		if (!symtab->count || table_get(&defined, name))
			add(elf->arena, exports, name);
	}
	return 0;
}

static int read_names(const struct elf *elf, const struct elf_symtab *symtab, struct symbols *out,
		      struct modrig_error *err)
{
	struct list with_crc = { 0 };
	int status = 0;

	*out = (struct symbols){ 0 };
	for (size_t i = 1; i < symtab->count; i++) {
		struct elf_symbol symbol = elf_symbol(elf, symtab, i);
		const char *name;

		if (is_import(elf, &symbol)) {
			struct modrig_symbol *import = add(elf->arena, &out->imports, symbol.name);

			if (import)
				import->weak = symbol.binding == STB_WEAK;
		} else if ((name = described_export(&symbol, "__ksymtab_"))) {
			add(elf->arena, &out->exports, name);
		} else if ((name = described_export(&symbol, "__crc_"))) {
			add(elf->arena, &with_crc, name);
		} else if (symbol.section == ELF_COMMON && !str_after(symbol.name, "__gnu_lto")) {
			out->common = symbol.name;
		}
	}
	out->undefined_count = out->imports.count;
	/* kmod lists exports in the order of their CRCs, and so do we if none lacks one. */
	if (with_crc.count >= out->exports.count)
		out->exports = with_crc;
	if (!out->exports.count)
		status = find_stripped_exports(elf, symtab, &out->exports, err);
	return status < 0 ? status : arena_check(elf->arena, err);
}

int symbols_read_names(const struct elf *elf, struct symbols *out, struct modrig_error *err)
{
	struct elf_symtab symtab;
	int status = elf_symtab_read(elf, &symtab, err);

	return status < 0 ? status : read_names(elf, &symtab, out, err);
}

static void add_version(const struct elf *elf, struct list *versions, const char *name,
			uint32_t crc)
{
	struct modrig_symbol *version = add(elf->arena, versions, name);

	if (version) {
		version->crc = crc;
		version->has_crc = true;
	}
}

size_t symbols_count_versions(const struct elf *elf)
{
	size_t extended = elf_find(elf, "__version_ext_crcs");
	size_t index = extended ? extended : elf_find(elf, "__versions");
	uint64_t size = index ? elf_section(elf, index).size : 0;

	return (size_t)(size / (extended ? sizeof(uint32_t) : VERSION_ENTRY_BYTES));
}

static int read_versions(const struct elf *elf, struct list *versions, struct modrig_error *err)
{
	size_t extended = elf_find(elf, "__version_ext_crcs");
	size_t word_size = elf->is_64 ? 8 : 4;
	struct bytes table;
	struct bytes names;
	struct bytes entry;
	uint32_t crc;
	int status = elf_read(elf, extended ? extended : elf_find(elf, "__versions"), &table, err);

	if (status == 0 && extended)
		status = records_read(elf, "__version_ext_names", &names, err);
	if (status < 0)
		return status;
	for (size_t at = 0; extended && bytes_u32(table, at, elf->big_endian, &crc); at += 4) {
		const char *name = records_next(&names);

		if (!name)
			return fail(err, ENOEXEC, "%s: more symbol versions than names",
				    elf->source->name);
		add_version(elf, versions, name, crc);
	}
	for (size_t at = 0; !extended && bytes_slice(table, at, VERSION_ENTRY_BYTES, &entry);
	     at += VERSION_ENTRY_BYTES) {
		const char *name = bytes_string(entry, word_size);

		if (name && *name)
			add_version(elf, versions, name, (uint32_t)elf_word(elf, entry.data));
	}
	return 0;
}

static void index_by_name(struct arena *arena, const struct list *symbols, struct table *table)
{
	table_reserve(arena, table, symbols->count);
	LIST_EACH(struct modrig_symbol *, symbol, symbols)
		table_put(arena, table, symbol->name, symbol);
}

static void version_imports(struct arena *arena, struct symbols *symbols)
{
	struct table imports = { 0 };

	index_by_name(arena, &symbols->imports, &imports);
	LIST_EACH(struct modrig_symbol *, version, &symbols->versions) {
		struct modrig_symbol *import = table_get(&imports, version->name);

		if (import) {
			import->crc = version->crc;
			import->has_crc = true;
		} else {
			list_add(arena, &symbols->imports, version);
		}
	}
}

/* Reads each section that symbols point into once. */
struct pointees {
	const struct elf *elf;
	struct bytes *sections;
	uint64_t bytes_read;
	int status;
	struct modrig_error *err;
};

static struct bytes section_of(struct pointees *pointees, const struct elf_symbol *symbol)
{
	if (symbol->section >= pointees->elf->section_count || pointees->status < 0)
		return bytes_of("");

	struct bytes *contents = &pointees->sections[symbol->section];

	if (!contents->data) {
		pointees->status =
			elf_read(pointees->elf, symbol->section, contents, pointees->err);
		pointees->bytes_read += contents->size;
		if (pointees->bytes_read > pointees->elf->source->size)
			pointees->status = fail(pointees->err, ENOEXEC, "%s: sections overlap",
						pointees->elf->source->name);
	}
	return *contents;
}

static bool is_gpl_only(const struct elf *elf, const struct elf_symbol *symbol, struct bytes flags)
{
	if (symbol->section >= elf->section_count)
		return false;

	struct elf_section table = elf_section(elf, symbol->section);

	if (flags.size && table.size >= flags.size) {
		uint64_t position = symbol->value / (table.size / flags.size);

		return position < flags.size && flags.data[position] & KFLAG_GPL_ONLY;
	}
	return str_equal(table.name, "__ksymtab_gpl") ||
	       str_equal(table.name, "__ksymtab_unused_gpl");
}

static struct modrig_symbol *find_export(const struct table *exports,
					 const struct elf_symbol *symbol, const char *prefix)
{
	const char *name = described_export(symbol, prefix);

	return name ? table_get(exports, name) : NULL;
}

static int describe_exports(const struct elf *elf, const struct elf_symtab *symtab,
			    const struct list *list, struct modrig_error *err)
{
	struct pointees pointees = { .elf = elf, .err = err };
	struct table exports = { 0 };
	struct bytes flags;

	pointees.sections = arena_array(elf->arena, elf->section_count, sizeof(struct bytes));
	if (!pointees.sections)
		return fail_memory(err);
	index_by_name(elf->arena, list, &exports);
	pointees.status = elf_read(elf, elf_find(elf, "__kflagstab"), &flags, err);
	for (size_t i = 1; i < symtab->count && pointees.status == 0; i++) {
		struct elf_symbol symbol = elf_symbol(elf, symtab, i);
		struct modrig_symbol *export;

		if ((export = find_export(&exports, &symbol, "__crc_"))) {
			export->crc = (uint32_t)symbol.value;
			export->has_crc = symbol.section == ELF_ABSOLUTE ||
					  bytes_u32(section_of(&pointees, &symbol), symbol.value,
						    elf->big_endian, &export->crc);
		} else if ((export = find_export(&exports, &symbol, "__ksymtab_"))) {
			export->gpl_only = is_gpl_only(elf, &symbol, flags);
		} else if ((export = find_export(&exports, &symbol, "__kstrtabns_"))) {
			const char *name =
				bytes_string(section_of(&pointees, &symbol), symbol.value);

			export->name_space = name && *name ? name : NULL;
		}
	}
	return pointees.status;
}

int symbols_read_all(const struct elf *elf, struct symbols *out, struct modrig_error *err)
{
	struct elf_symtab symtab;
	int status = elf_symtab_read(elf, &symtab, err);

	if (status == 0)
		status = read_names(elf, &symtab, out, err);
	if (status == 0)
		status = read_versions(elf, &out->versions, err);
	if (status == 0 && out->exports.count)
		status = describe_exports(elf, &symtab, &out->exports, err);
	if (status < 0)
		return status;
	version_imports(elf->arena, out);
	return arena_check(elf->arena, err);
}

struct modrig_symbol *symbol_copy(struct arena *arena, const struct modrig_symbol *symbol)
{
	struct modrig_symbol *copy = arena_new(arena, struct modrig_symbol);

	if (!copy)
		return NULL;
	*copy = *symbol;
	copy->name = arena_strdup(arena, symbol->name);
	copy->name_space = arena_strdup(arena, symbol->name_space);
	return copy->name ? copy : NULL;
}
