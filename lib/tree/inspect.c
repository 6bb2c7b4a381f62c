/* One module file taken apart. */
#include <fcntl.h>
#include <stdlib.h>

#include "base/str.h"
#include "base/table.h"
#include "format/layout.h"
#include "format/machine.h"
#include "format/name.h"
#include "format/records.h"
#include "format/symbols.h"
#include "tree/info.h"
#include "tree/lookup.h"

#define SECTION_EXCLUDED 0x80000000U
#define SECTION_RETAINED 0x200000U

static const struct {
	const char *prefix, *meaning;
} vermagic_words[] = {
	{ "SMP", "for several CPUs" },
	{ "preempt_rt", "for a real-time kernel" },
	{ "preempt", "for a preemptible kernel" },
	{ "mod_unload", "for a kernel that can unload modules" },
	{ "modversions", "symbol CRCs are compared, and the release is not" },
	{ "RANDSTRUCT", "structures are shuffled by this seed" },
	{ "gcc-", "the compiler, which must match" },
	{ "", "an option of the architecture" },
};

static const char *const section_types[] = {
	[SHT_NULL] = "NULL",
	[SHT_PROGBITS] = "PROGBITS",
	[SHT_SYMTAB] = "SYMTAB",
	[SHT_STRTAB] = "STRTAB",
	[SHT_RELA] = "RELA",
	[SHT_NOTE] = "NOTE",
	[SHT_NOBITS] = "NOBITS",
	[SHT_REL] = "REL",
	[SHT_GROUP] = "GROUP",
	[SHT_INIT_ARRAY] = "INIT_ARRAY",
	[SHT_FINI_ARRAY] = "FINI_ARRAY",
	[SHT_SYMTAB_SHNDX] = "SYMTAB_SHNDX",
};

static const struct {
	uint16_t machine;
	uint32_t type;
	const char *name;
} machine_section_types[] = {
	{ EM_ARM, SHT_LOPROC + 1, "ARM_EXIDX" },
	{ EM_ARM, SHT_LOPROC + 3, "ARM_ATTRIBUTES" },
	{ EM_RISCV, SHT_LOPROC + 3, "RISCV_ATTRIBUTES" },
	{ EM_X86_64, SHT_LOPROC + 1, "X86_64_UNWIND" },
};

/* readelf's letters, in its order. */
static const struct {
	uint32_t bit;
	char letter;
} section_flags[] = {
	{ SHF_WRITE, 'W' },      { SHF_ALLOC, 'A' },        { SHF_EXECINSTR, 'X' },
	{ SHF_MERGE, 'M' },      { SHF_STRINGS, 'S' },      { SHF_INFO_LINK, 'I' },
	{ SHF_LINK_ORDER, 'L' }, { SHF_GROUP, 'G' },        { SHF_TLS, 'T' },
	{ SHF_COMPRESSED, 'C' }, { SECTION_RETAINED, 'R' }, { SECTION_EXCLUDED, 'E' },
};

static const char *type_name(const struct elf *elf, uint32_t type)
{
	if (type < COUNT_OF(section_types) && section_types[type])
		return section_types[type];
	for (size_t i = 0; i < COUNT_OF(machine_section_types); i++) {
		if (machine_section_types[i].machine == elf->machine &&
		    machine_section_types[i].type == type)
			return machine_section_types[i].name;
	}
	return arena_printf(elf->arena, "0x%x", type);
}

static const char *flag_letters(struct arena *arena, uint64_t flags)
{
	char letters[COUNT_OF(section_flags)];
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(section_flags); i++) {
		if (flags & section_flags[i].bit)
			letters[count++] = section_flags[i].letter;
	}
	return arena_copy(arena, letters, count);
}

static void list_sections(const struct elf *elf, struct layout_rules rules,
			  struct modrig_inspection *out)
{
	struct list sections = { 0 };

	for (size_t i = 1; i < elf->section_count; i++) {
		struct elf_section header = elf_section(elf, i);
		struct modrig_section *section = arena_new(elf->arena, struct modrig_section);

		if (!list_add(elf->arena, &sections, section))
			return;
		*section = (struct modrig_section){
			.name = header.name,
			.type = type_name(elf, header.type),
			.flags = flag_letters(elf->arena, header.flags),
			.size = header.size,
			.align = header.align,
			.residence = layout_residence(&header, rules),
		};
	}
	out->sections = (struct modrig_sections)LIST_VIEW(sections);
}

static const char *meaning_of(const char *word)
{
	size_t i = 0;

	while (!str_after(word, vermagic_words[i].prefix))
		i++;
	return vermagic_words[i].meaning;
}

static struct layout_rules decode_vermagic(struct arena *arena, struct modrig_inspection *out)
{
	struct layout_rules rules = { .can_unload = !out->vermagic, .symbols_share_data = true };
	char *rest = arena_strdup(arena, out->vermagic);
	struct list words = { 0 };

	for (const char *word; rest && (word = strsep(&rest, " "));) {
		struct modrig_field *field = *word ? arena_new(arena, struct modrig_field) : NULL;
		bool is_release = words.count == 0;

		if (!field || !list_add(arena, &words, field))
			continue;
		*field = (struct modrig_field){ word, is_release ? "the kernel release"
								 : meaning_of(word) };
		rules.can_unload |= str_equal(word, "mod_unload");
		if (is_release)
			rules.symbols_share_data = strverscmp(word, "6.4") >= 0;
	}
	out->vermagic_words = (struct modrig_fields)LIST_VIEW(words);
	return rules;
}

static int list_compilers(const struct elf *elf, struct modrig_inspection *out,
			  struct modrig_error *err)
{
	struct list compilers = { 0 };
	struct table seen = { 0 };
	struct bytes comments;
	int status = records_read(elf, ".comment", &comments, err);

	for (const char *comment; status == 0 && (comment = records_next(&comments));) {
		if (table_add(elf->arena, &seen, comment))
			list_add(elf->arena, &compilers, comment);
	}
	out->compilers = (struct modrig_strings)LIST_VIEW(compilers);
	return status;
}

static int list_symbols(struct modrig_tree *tree, const struct elf *elf,
			struct modrig_inspection *out, struct modrig_error *err)
{
	struct symbols symbols = { 0 };
	struct list imports = { 0 };
	int status = symbols_read_all(elf, &symbols, err);

	LIST_EACH(const struct modrig_symbol *, symbol, &symbols.imports) {
		struct modrig_import *import = arena_new(elf->arena, struct modrig_import);

		if (status < 0 || !list_add(elf->arena, &imports, import))
			break;
		import->symbol = symbol;
		status = tree_provider(tree, symbol->name, elf->arena, &import->provider, err);
	}
	out->exports = (struct modrig_symbols)LIST_VIEW(symbols.exports);
	out->imports = (struct modrig_imports)LIST_VIEW(imports);
	return status;
}

static int describe_signature(const struct source *contents, struct arena *arena,
			      struct modrig_inspection *out, struct modrig_error *err)
{
	struct modrig_signature *described = arena_new(arena, struct modrig_signature);
	struct modrig_error cause;
	struct signature signature;
	int status = described ? signature_read(contents, arena, &signature, &cause)
			       : fail_memory(&cause);

	if (status < 0 && status != -EBADMSG)
		return fail_with(err, &cause);
	if (!signature.present)
		return 0;
	if (status < 0)
		described->problem = arena_strdup(arena, cause.message);
	else
		*described = (struct modrig_signature){ .type = signature.id_type,
							.signer = signature.signer,
							.key = info_hex(arena, signature.key_id),
							.hash = signature.hash };
	out->signature = described;
	return 0;
}

/* Everything points into the image's arena, which becomes the result. */
static int inspect(struct modrig_tree *tree, struct modrig_image *image,
		   struct modrig_inspection *out, struct modrig_error *err)
{
	const struct elf *elf = &image->elf;
	struct modrig_info identity = { 0 };
	struct bytes records;
	int status = image_modinfo(image, &records, err);

	if (status == 0)
		status = info_identify(image->file.name, elf->arena, &identity, err);
	if (status < 0)
		return status;

	const char *name = records_value(records, "name");

	*out = (struct modrig_inspection){
		.name = name ? name : identity.name,
		.path = identity.path,
		.compression = codec_name(image->codec),
		.file_size = image->file.size,
		.size = image->contents.size,
		.architecture = machine_of_elf(elf, elf->arena),
		.bits = elf->is_64 ? 64 : 32,
		.big_endian = elf->big_endian,
		.vermagic = records_value(records, "vermagic"),
	};

	struct layout_rules rules = decode_vermagic(elf->arena, out);

	list_sections(elf, rules, out);
	status = layout_measure(elf, rules, out, err);
	if (status == 0)
		status = list_compilers(elf, out, err);
	if (status == 0)
		status = list_symbols(tree, elf, out, err);
	return status < 0 ? status : describe_signature(&image->contents, elf->arena, out, err);
}

/* The result outlives the decoder, so what was decoded moves into the arena. */
static int keep_decoded(struct modrig_image *image, struct modrig_error *err)
{
	struct source *contents = &image->contents;
	int status = image_decode(image, err);

	if (status < 0 || image->codec == CODEC_NONE)
		return status;
	contents->memory =
		(uint8_t *)arena_copy(&image->arena, contents->memory, (size_t)contents->size);
	decoder_release(&image->decoder);
	return arena_check(&image->arena, err);
}

int modrig_inspect(struct modrig_tree *tree, const char *path, const struct modrig_inspection **out,
		   struct modrig_error *err)
{
	struct modrig_inspection inspection = { 0 };
	struct modrig_image image = { 0 };
	int status = image_open(&image, AT_FDCWD, path, err);

	if (status == 0)
		status = keep_decoded(&image, err);
	if (status == 0)
		status = inspect(tree, &image, &inspection, err);
	status = arena_publish(&image.arena, status, inspection, out, err);
	image_release(&image);
	return status;
}
