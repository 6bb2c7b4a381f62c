#include "check/subject.h"

#include <fcntl.h>

#include "base/str.h"
#include "format/machine.h"
#include "format/name.h"
#include "format/records.h"
#include "format/symbols.h"

#define RECORD_SECTION ".gnu.linkonce.this_module"
#define ADVICE_KBUILD "build it with the kernel's own build system, and load the .ko file"

static void set_flaw(struct subject *subject, const char *kind, const char *advice,
		     const char *flaw)
{
	subject->flaw = flaw ? flaw : "out of memory";
	subject->flaw_kind = kind;
	subject->flaw_advice = advice;
}

static void set_unreadable(struct subject *subject, struct arena *arena,
			   const struct modrig_error *err)
{
	bool is_malformed = err->code == ENOEXEC;

	set_flaw(subject, is_malformed ? "malformed" : "unreadable",
		 is_malformed ? "check that this is the right file, and copy or install it again"
			      : NULL,
		 arena_strdup(arena, err->message));
}

static int check_extent(const struct elf *elf, struct modrig_error *err)
{
	for (size_t i = 1; i < elf->section_count; i++) {
		struct elf_section section = elf_section(elf, i);

		if (section.type != SHT_NOBITS && section.type != SHT_NULL &&
		    !range_fits(elf->source->size, section.offset, section.size))
			return fail(err, ENOEXEC, "%s: truncated: section %s lies past its end",
				    elf->source->name, section.name);
	}
	return 0;
}

static void take_records(struct bytes records, struct arena *arena, struct subject *subject)
{
	const char *name = records_value(records, "name");

	if (name)
		subject->name = name;
	subject->vermagic = records_value(records, "vermagic");
	subject->license = records_value(records, "license");
	subject->is_livepatch = records_value(records, "livepatch") != NULL;
	while ((name = records_next_value(&records, "import_ns")))
		list_add(arena, &subject->namespaces, name);
}

static void take_symbols(const struct symbols *symbols, struct subject *subject)
{
	subject->exports = symbols->exports;
	subject->imports = symbols->imports;
	subject->imports.count = symbols->undefined_count;
	LIST_EACH(const struct modrig_symbol *, version, &symbols->versions) {
		if (str_equal(version->name, "module_layout")) {
			subject->has_layout_crc = true;
			subject->layout_crc = version->crc;
		}
	}
}

static bool is_allocated(const struct elf *elf, const char *section)
{
	size_t index = elf_find(elf, section);

	return index && elf_section(elf, index).flags & SHF_ALLOC;
}

static void begin(struct arena *arena, const char *path, struct subject *subject)
{
	const char *name = name_of_module(arena, path);

	*subject = (struct subject){ .name = name && *name ? name : path, .path = path };
}

void subject_read(struct modrig_image *image, struct subject *out)
{
	struct arena *arena = &image->arena;
	const struct elf *elf = &image->elf;
	struct modrig_error err;
	struct symbols symbols;
	struct bytes records;

	begin(arena, image->file.name, out);
	if (image_modinfo(image, &records, &err) < 0 || check_extent(elf, &err) < 0 ||
	    symbols_read_all(elf, &symbols, &err) < 0) {
		set_unreadable(out, arena, &err);
		return;
	}
	take_records(records, arena, out);
	take_symbols(&symbols, out);
	out->has_versions =
		is_allocated(elf, "__versions") || is_allocated(elf, "__version_ext_crcs");
	out->machine = machine_of_elf(elf, arena);

	size_t record = elf_find(elf, RECORD_SECTION);

	out->record_size = elf_section(elf, record).size;
	if (!record)
		set_flaw(out, "not-a-module", ADVICE_KBUILD,
			 arena_join(
				 arena, out->path,
				 ": an object file, but not a module: it has no " RECORD_SECTION));
	else if (!elf_find(elf, ".symtab"))
		set_flaw(out, "stripped", "install it again, and strip only with --strip-debug",
			 arena_join(arena, out->path, ": stripped of its symbol table"));
	else if (symbols.common)
		set_flaw(out, "common-symbol", "compile all of it with -fno-common",
			 arena_join(arena, out->name, " has the COMMON symbol ", symbols.common));
	else if (arena->failed)
		set_flaw(out, "unreadable", NULL, NULL);
}

void subject_open(struct modrig_image *image, const char *path, struct subject *out)
{
	struct modrig_error err;

	if (image_open(image, AT_FDCWD, path, &err) == 0) {
		subject_read(image, out);
		return;
	}
	begin(&image->arena, path, out);
	set_unreadable(out, &image->arena, &err);
}

bool subject_is_proprietary(const struct subject *subject)
{
	static const char free_licenses[] =
		"GPL\0GPL v2\0GPL and additional rights\0Dual BSD/GPL\0Dual MIT/GPL\0Dual MPL/GPL";
	struct bytes rest = { (const uint8_t *)free_licenses, sizeof(free_licenses) };

	for (const char *license; subject->license && (license = records_next(&rest));) {
		if (str_equal(license, subject->license))
			return false;
	}
	return true;
}

bool subject_is_for(const struct subject *subject, const char *release)
{
	const char *rest = subject->vermagic ? str_after(subject->vermagic, release) : NULL;

	return rest && (*rest == ' ' || !*rest);
}
