/* The block starts with the offset at which each part ends, in 32 little-endian bits. */
#include "depgen/facts.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/str.h"
#include "format/records.h"
#include "format/symbols.h"

#define HEADER_BYTES (FACT_COUNT * sizeof(uint32_t))

/* A symbol is a byte of flags, any CRC in hexadecimal, and its name. */
#define SYMBOL_MARK 0x40
#define SYMBOL_WEAK 1
#define SYMBOL_HAS_CRC 2
#define CRC_DIGITS 8

struct packer {
	struct text *out;
	struct arena *arena;
	struct list refused;
};

bool text_is_plain(const char *text, const char *also_refused)
{
	for (const char *at = text; *at; at++) {
		if (((unsigned char)*at < ' ' && *at != '\t') || *at == '\x7f')
			return false;
	}
	return !strpbrk(text, also_refused);
}

/* A backslash at the end would join the next line of the index to this one. */
static bool fits_in_line(const char *text)
{
	const char *backslash = strrchr(text, '\\');

	return text_is_plain(text, "") &&
	       !(backslash && !backslash[1 + strspn(backslash + 1, " \t")]);
}

static void add_string(struct text *out, const char *string)
{
	text_add_bytes(out, string, strlen(string) + 1);
}

static void end_part(struct text *out, enum fact part)
{
	uint32_t end = htole32((uint32_t)out->size);

	if (!out->failed)
		memcpy(out->data + part * sizeof(end), &end, sizeof(end));
}

static void pack_symbols(struct packer *packer, enum fact part, const struct list *symbols,
			 bool with_crcs)
{
	struct text *out = packer->out;

	LIST_EACH(const struct modrig_symbol *, symbol, symbols) {
		bool has_crc = with_crcs && symbol->has_crc;

		if (part == FACT_EXPORTS && !text_is_plain(symbol->name, " \t")) {
			list_add(packer->arena, &packer->refused, symbol->name);
			continue;
		}

		size_t size = strlen(symbol->name) + 1;
		char *at = text_reserve(out, 1 + CRC_DIGITS + size);

		/* Names can share their bytes in the file, so their sum is not bounded by it. */
		if (!at || out->size > LIMIT_TEXT_BYTES)
			return;
		*at++ = (char)(SYMBOL_MARK | (symbol->weak ? SYMBOL_WEAK : 0) |
			       (has_crc ? SYMBOL_HAS_CRC : 0));
		if (has_crc)
			at += snprintf(at, CRC_DIGITS + 1, "%08x", symbol->crc);
		memcpy(at, symbol->name, size);
		out->size = (size_t)(at - out->data) + size;
	}
	end_part(out, part);
}

static void pack_records(struct packer *packer, enum fact part, struct bytes modinfo,
			 const char *key)
{
	for (const char *value; (value = records_next_value(&modinfo, key));) {
		if (fits_in_line(value))
			add_string(packer->out, value);
		else
			list_add(packer->arena, &packer->refused, value);
	}
	end_part(packer->out, part);
}

/*
 * A version without an undefined symbol also counts as an import. kbuild makes one version for
 * each symbol and one for module_layout, so only a table of another length is worth reading.
 */
static int read_symbols(const struct elf *elf, bool with_crcs, struct symbols *out,
			struct modrig_error *err)
{
	if (!with_crcs) {
		size_t versions = symbols_count_versions(elf);
		int status = symbols_read_names(elf, out, err);

		if (status < 0 || !versions || (versions > 1 && versions == out->imports.count + 1))
			return status;
	}
	return symbols_read_all(elf, out, err);
}

int facts_extract(struct modrig_image *image, bool with_crcs, struct text *out,
		  struct modrig_error *err)
{
	static const char header[HEADER_BYTES];
	struct packer packer = { .out = out, .arena = &image->arena };
	struct symbols symbols = { 0 };
	struct bytes modinfo;
	int status = image_modinfo(image, &modinfo, err);

	if (status == 0)
		status = read_symbols(&image->elf, with_crcs, &symbols, err);
	if (status < 0)
		return status;
	out->size = 0;
	text_add_bytes(out, header, sizeof(header));
	pack_symbols(&packer, FACT_EXPORTS, &symbols.exports, with_crcs);
	pack_symbols(&packer, FACT_IMPORTS, &symbols.imports, with_crcs);
	pack_records(&packer, FACT_ALIASES, modinfo, "alias");
	pack_records(&packer, FACT_SOFTDEPS, modinfo, "softdep");
	pack_records(&packer, FACT_WEAKDEPS, modinfo, "weakdep");
	pack_records(&packer, FACT_DEPENDS, modinfo, "depends");
	for (size_t i = 0; i < packer.refused.count && out->size <= LIMIT_TEXT_BYTES; i++)
		add_string(out, packer.refused.items[i]);
	end_part(out, FACT_REFUSED);
	if (out->size > LIMIT_TEXT_BYTES)
		return fail(err, EFBIG, "%s: more than %u MiB of symbols and aliases",
			    image->file.name, LIMIT_TEXT_BYTES >> 20);
	return out->failed ? fail_memory(err) : arena_check(&image->arena, err);
}

struct bytes facts_part(struct bytes facts, enum fact part)
{
	struct bytes found = bytes_of("");
	uint32_t start = HEADER_BYTES;
	uint32_t end;

	if (bytes_u32(facts, part * sizeof(end), false, &end)) {
		if (part > 0)
			bytes_u32(facts, (part - 1) * sizeof(start), false, &start);
		bytes_slice(facts, start, (uint64_t)end - start, &found);
	}
	return found;
}

bool facts_next_symbol(struct bytes *part, struct modrig_symbol *out)
{
	const char *record = records_next(part);

	if (!record)
		return false;
	*out = (struct modrig_symbol){ .name = record + 1, .weak = record[0] & SYMBOL_WEAK };
	if (record[0] & SYMBOL_HAS_CRC && strnlen(out->name, CRC_DIGITS) == CRC_DIGITS) {
		char digits[CRC_DIGITS + 1] = "";

		memcpy(digits, out->name, CRC_DIGITS);
		out->crc = (uint32_t)strtoul(digits, NULL, 16);
		out->has_crc = true;
		out->name += CRC_DIGITS;
	}
	return true;
}
