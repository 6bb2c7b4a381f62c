#include "tests/support/module.h"

#include <stdlib.h>

#include "base/str.h"
#include "tests/support/elf_writer.h"

#define VERSION_ENTRY_BYTES 64U
#define EXPORT_ENTRY_BYTES 12U
#define THIS_MODULE_BYTES 896U

struct maker {
	struct elf_writer writer;
	struct arena *arena;
	struct list words;
};

struct symbol_spec {
	const char *name, *name_space;
	bool gpl, weak, has_crc;
	uint32_t crc;
};

static char unescape(char letter)
{
	return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'e' ? '\033' : letter;
}

static void split_words(struct maker *maker, const char *spec)
{
	while (*(spec += strspn(spec, " \t"))) {
		struct text word = { 0 };

		for (bool quoted = false; *spec && (quoted || !strchr(" \t", *spec)); spec++) {
			if (*spec == '"')
				quoted = !quoted;
			else if (*spec == '\\' && spec[1])
				text_add_char(&word, unescape(*++spec));
			else
				text_add_char(&word, *spec);
		}
		list_add(maker->arena, &maker->words, text_finish(&word, maker->arena));
	}
}

static bool has(const struct maker *maker, const char *word)
{
	return list_has_string(&maker->words, word);
}

static const char *setting(const struct maker *maker, const char *prefix, const char *otherwise)
{
	LIST_EACH(const char *, word, &maker->words) {
		if (str_after(word, prefix))
			return str_after(word, prefix);
	}
	return otherwise;
}

static size_t number(const struct maker *maker, const char *prefix, const char *otherwise)
{
	return strtoul(setting(maker, prefix, otherwise), NULL, 0);
}

static bool is_record(const char *word)
{
	return word[strcspn(word, ":=")] == '=';
}

static void check_words(const struct maker *maker)
{
	static const char known[] = " needs export import version no this class order machine crcs"
				    " exports versions symbols sections pad signature ";

	LIST_EACH(const char *, word, &maker->words) {
		const char *key = arena_copy(maker->arena, word, strcspn(word, ":"));

		if (!is_record(word) && !strstr(known, arena_join(maker->arena, " ", key, " ")))
			die("unknown word in a module's spec: %s", word);
	}
}

static char *with_underscores(struct maker *maker, const char *name)
{
	char *copy = arena_strdup(maker->arena, name);

	for (char *dash = copy; (dash = strchr(dash, '-'));)
		*dash = '_';
	return copy;
}

static void add_api(struct maker *maker, const char *verb, const char *module)
{
	list_add(maker->arena, &maker->words,
		 arena_join(maker->arena, verb, with_underscores(maker, module), "_api"));
}

static void add_default(struct maker *maker, const char *key, const char *value)
{
	struct arena *arena = maker->arena;

	if (!setting(maker, arena_join(arena, key, "="), NULL) &&
	    !has(maker, arena_join(arena, "no:", key)))
		list_add(arena, &maker->words, arena_join(arena, key, "=", value));
}

static void add_defaults(struct maker *maker, const char *name)
{
	const char *needs = setting(maker, "needs:", "");
	char *rest = arena_strdup(maker->arena, needs);

	for (const char *needed; (needed = strsep(&rest, ",")) && *needed;)
		add_api(maker, "import:", needed);
	if (!has(maker, "no:api"))
		add_api(maker, "export:", name);
	add_default(maker, "license", "GPL");
	add_default(maker, "depends", needs);
	add_default(maker, "name", name);
	add_default(maker, "vermagic", TEST_VERMAGIC);
}

static struct symbol_spec parse_symbol(struct maker *maker, const char *text)
{
	char *rest = arena_strdup(maker->arena, text);
	struct symbol_spec symbol = { .name = strsep(&rest, ","), .name_space = "" };

	for (const char *part; (part = strsep(&rest, ","));) {
		if (str_equal(part, "gpl")) {
			symbol.gpl = true;
		} else if (str_equal(part, "weak")) {
			symbol.weak = true;
		} else if (str_after(part, "ns=")) {
			symbol.name_space = str_after(part, "ns=");
		} else if (str_after(part, "crc=")) {
			symbol.crc = (uint32_t)strtoul(str_after(part, "crc="), NULL, 0);
			symbol.has_crc = true;
		} else {
			die("unknown attribute in %s", text);
		}
	}
	return symbol;
}

static void add_symbol(struct maker *maker, const char *prefix, const char *name, unsigned binding,
		       uint32_t section, uint64_t value)
{
	const char *lead = has(maker, "symbols:underscore") ? "_" : "";

	if (!has(maker, "no:symtab") && (binding != STB_LOCAL || !has(maker, "symbols:stripped")))
		writer_symbol(&maker->writer, arena_join(maker->arena, lead, prefix, name), binding,
			      section, value);
}

/* Adds a local symbol at the end of a section, and gives the section's contents to add to. */
static struct text *label(struct maker *maker, const char *section_name, const char *prefix,
			  const char *name)
{
	struct written_section *section = writer_section(&maker->writer, section_name);

	add_symbol(maker, prefix, name, STB_LOCAL, section->index, section->data.size);
	return &section->data;
}

static struct text *contents(struct maker *maker, const char *section)
{
	return &writer_section(&maker->writer, section)->data;
}

static void add_export(struct maker *maker, struct symbol_spec symbol)
{
	bool has_flags = has(maker, "exports:flags");
	bool gpl_table = symbol.gpl && !has_flags;
	const char *name = symbol.name;

	add_symbol(maker, "", name, STB_GLOBAL, writer_section(&maker->writer, ".text")->index, 0);
	writer_string(label(maker, "__ksymtab_strings", "__kstrtab_", name), name);
	writer_string(label(maker, "__ksymtab_strings", "__kstrtabns_", name), symbol.name_space);
	writer_zeros(label(maker, gpl_table ? "__ksymtab_gpl" : "__ksymtab", "__ksymtab_", name),
		     EXPORT_ENTRY_BYTES);
	if (has_flags)
		writer_number(&maker->writer, contents(maker, "__kflagstab"), symbol.gpl, 1);
	if (symbol.has_crc && has(maker, "crcs:absolute"))
		add_symbol(maker, "__crc_", name, STB_GLOBAL, WRITTEN_ABSOLUTE, symbol.crc);
	else if (symbol.has_crc)
		writer_number(
			&maker->writer,
			label(maker, gpl_table ? "__kcrctab_gpl" : "__kcrctab", "__crc_", name),
			symbol.crc, 4);
}

static void add_version(struct maker *maker, struct symbol_spec symbol)
{
	if (has(maker, "versions:extended")) {
		writer_number(&maker->writer, contents(maker, "__version_ext_crcs"), symbol.crc, 4);
		writer_string(contents(maker, "__version_ext_names"), symbol.name);
		return;
	}

	struct text *table = contents(maker, "__versions");
	size_t end = table->size + VERSION_ENTRY_BYTES;

	writer_number(&maker->writer, table, symbol.crc, maker->writer.is_64 ? 8 : 4);
	writer_string(table, symbol.name);
	if (table->size > end)
		die("%s is too long for __versions", symbol.name);
	writer_zeros(table, end - table->size);
}

static void add_import(struct maker *maker, struct symbol_spec symbol)
{
	add_symbol(maker, "", symbol.name, symbol.weak ? STB_WEAK : STB_GLOBAL, SHN_UNDEF, 0);
	if (symbol.has_crc)
		add_version(maker, symbol);
}

/* In struct module, the name follows a state and a list head. */
static void add_this_module(struct maker *maker, const char *name)
{
	struct written_section *section =
		writer_section(&maker->writer, ".gnu.linkonce.this_module");

	add_symbol(maker, "", "__this_module", STB_GLOBAL, section->index, 0);
	writer_zeros(&section->data, maker->writer.is_64 ? 24 : 12);
	writer_string(&section->data, name);
	writer_zeros(&section->data, THIS_MODULE_BYTES - section->data.size);
}

static void add_sections(struct maker *maker, const char *name)
{
	for (size_t i = number(maker, "sections:", "0"); i; i--)
		writer_add_section(&maker->writer, ".text.empty");
	writer_zeros(contents(maker, ".text"), number(maker, "pad:", "16"));
	LIST_EACH(const char *, word, &maker->words) {
		const char *rest;

		if (is_record(word) && !has(maker, "no:modinfo"))
			writer_string(contents(maker, ".modinfo"), word);
		else if ((rest = str_after(word, "export:")))
			add_export(maker, parse_symbol(maker, rest));
		else if ((rest = str_after(word, "import:")))
			add_import(maker, parse_symbol(maker, rest));
		else if ((rest = str_after(word, "version:")))
			add_version(maker, parse_symbol(maker, rest));
	}
	if (has(maker, "versions:extended"))
		writer_string(contents(maker, "__version_ext_names"), "");
	if (has(maker, "versions:empty"))
		contents(maker, "__versions");
	if (!has(maker, "no:this_module"))
		add_this_module(maker, setting(maker, "this:", setting(maker, "name=", name)));
}

static void add_signature(struct arena *arena, const char *file, struct text *out)
{
	static const uint8_t pkcs7_kind[8] = { 0, 0, 2 };
	size_t size = strlen(file);
	const char *signature = str_equal(file, "dummy") ? file : read_file(arena, file, &size);

	if (!signature)
		die("%s is missing", file);
	text_add_bytes(out, signature, size);
	text_add_bytes(out, pkcs7_kind, sizeof(pkcs7_kind));
	writer_number(&(struct elf_writer){ .big_endian = true }, out, size, 4);
	text_add(out, "~Module signature appended~\n");
}

void module_make(const char *name, const char *spec, struct text *out)
{
	struct arena arena = { 0 };
	struct maker maker = { .arena = &arena };

	name = with_underscores(&maker, name);
	split_words(&maker, spec);
	check_words(&maker);
	add_defaults(&maker, name);
	maker.writer.is_64 = !has(&maker, "class:32");
	maker.writer.big_endian = has(&maker, "order:big");
	maker.writer.machine =
		(uint16_t)number(&maker, "machine:", maker.writer.is_64 ? "62" : "3");
	add_sections(&maker, name);
	writer_finish(&maker.writer, out);

	const char *signature = setting(&maker, "signature:", NULL);

	if (signature)
		add_signature(&arena, signature, out);
	if (arena.failed || out->failed)
		die("out of memory");
	arena_release(&arena);
}

void module_write(const char *path, const char *spec)
{
	struct arena arena = { 0 };
	struct text plain = { 0 };
	struct text file = { 0 };
	enum codec codec = CODEC_COUNT - 1;

	while (codec != CODEC_NONE && !str_ends_with(path, codec_suffix(codec)))
		codec--;
	module_make(arena_copy(&arena, path_base(path), strcspn(path_base(path), ".")), spec,
		    &plain);
	compress_bytes(codec, bytes_in(&plain), &file);
	write_bytes(path, bytes_in(&file));
	text_release(&plain);
	text_release(&file);
	arena_release(&arena);
}

void modules_write(const char *directory, const char *lines)
{
	struct arena arena = { 0 };
	char *rest = arena_strdup(&arena, lines);

	for (char *spec; (spec = strsep(&rest, "\n"));) {
		spec += strspn(spec, " \t");

		const char *path = strsep(&spec, " \t");

		if (*path && *path != '#')
			module_write(arena_join(&arena, directory, "/", path), spec ? spec : "");
	}
	arena_release(&arena);
}
