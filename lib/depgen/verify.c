/* The checks that leave the indexes as they are: unknown symbols, versions and depends=. */
#include <stdlib.h>

#include "base/str.h"
#include "depgen/depgen.h"
#include "format/name.h"
#include "format/records.h"
#include "sys/file.h"

#define FIELD_SPACES " \t"

struct verifier {
	struct depgen *run;
	struct arena arena;
	struct table kernel; /* Of struct depgen_export. */
	struct table names;
};

static void add_kernel_symbol(struct verifier *verifier, const char *name, const char *crc)
{
	struct depgen_export *export = arena_new(&verifier->arena, struct depgen_export);

	if (!export)
		return;
	*export = (struct depgen_export){ .name = name,
					  .crc = crc ? (uint32_t)strtoul(crc, NULL, 16) : 0,
					  .has_crc = crc };
	table_put(&verifier->arena, &verifier->kernel, name, export);
}

/* Module.symvers has "CRC NAME vmlinux ...", and System.map "ADDRESS TYPE __ksymtab_NAME". */
static void take_kernel_line(struct verifier *verifier, char *line)
{
	const struct depgen *run = verifier->run;
	char *rest;
	const char *first = strtok_r(line, FIELD_SPACES, &rest);
	const char *second = first ? strtok_r(NULL, FIELD_SPACES, &rest) : NULL;
	const char *third = second ? strtok_r(NULL, FIELD_SPACES, &rest) : NULL;

	if (!third)
		return;
	if (run->options.symvers) {
		if (str_equal(third, "vmlinux"))
			add_kernel_symbol(verifier, depgen_symbol_name(run, second), first);
		return;
	}

	const char *name = str_after(third, "__ksymtab_");

	if (name || (name = str_after(depgen_symbol_name(run, third), "__ksymtab_")))
		add_kernel_symbol(verifier, depgen_symbol_name(run, name), NULL);
}

static int read_kernel_symbols(struct verifier *verifier, const char *path,
			       struct modrig_error *err)
{
	/* The loader itself supplies these. */
	static const char *const implied[] = { "__this_module", "_GLOBAL_OFFSET_TABLE_", "TOC." };
	char *lines;
	int status = file_read(path, &verifier->arena, &lines, NULL, err);

	if (status < 0 || !verifier->run->options.report_unknown)
		return status;
	for (size_t i = 0; i < COUNT_OF(implied); i++)
		add_kernel_symbol(verifier, depgen_symbol_name(verifier->run, implied[i]), NULL);
	for (char *line; (line = depgen_next_line(&lines));)
		take_kernel_line(verifier, line);
	return arena_check(&verifier->arena, err);
}

static void check_imports(const struct verifier *verifier, const struct depgen_module *module)
{
	struct depgen *run = verifier->run;
	struct bytes imports = facts_part(module->facts, FACT_IMPORTS);
	struct modrig_symbol import;

	while (facts_next_symbol(&imports, &import)) {
		const char *name = depgen_import_name(run, import.name);
		const struct depgen_export *export = table_get(&run->exports_by_name, name);

		if (!export)
			export = table_get(&verifier->kernel, name);
		if (import.weak ||
		    (export && !(import.has_crc && export->has_crc && import.crc != export->crc)))
			continue;
		depgen_report(&run->tree->reporter, WARNING,
			      export ? "symbol-version" : "unknown-symbol", module->name,
			      MODULE_PATH_FORMAT " %s symbol %s", MODULE_PATH(run, module),
			      export ? "disagrees about version of" : "needs unknown", import.name);
		run->fault_count++;
	}
}

static void check_depends(struct verifier *verifier, const struct depgen_module *module)
{
	struct depgen *run = verifier->run;
	struct bytes records = facts_part(module->facts, FACT_DEPENDS);
	char *names = arena_strdup(&verifier->arena, records_next(&records));

	for (char *name; (name = strsep(&names, ","));) {
		name_normalise(name);
		if (!*name || table_get(&verifier->names, name))
			continue;
		depgen_report(&run->tree->reporter, ERROR, "missing-dependency", module->name,
			      MODULE_PATH_FORMAT " depends on %s, which is not in this tree",
			      MODULE_PATH(run, module), name);
		run->fault_count++;
	}
}

static int check_all_depends(struct verifier *verifier, struct modrig_error *err)
{
	const struct depgen *run = verifier->run;
	struct arena *arena = &verifier->arena;
	char *builtins = NULL;
	int status =
		depgen_read_input(run->tree, "modules.builtin", NULL, arena, &builtins, NULL, err);

	for (const char *line; (line = depgen_next_line(&builtins));)
		table_add(arena, &verifier->names, name_of_module(arena, line));
	LIST_EACH(const struct depgen_module *, module, &run->modules)
		table_add(arena, &verifier->names, module->name);
	for (size_t i = 0; i < run->modules.count && status == 0 && !arena->failed; i++)
		check_depends(verifier, run->modules.items[i]);
	return status < 0 ? status : arena_check(arena, err);
}

int depgen_verify(struct depgen *run, struct modrig_error *err)
{
	const struct modrig_depmod_options *options = &run->options;
	const char *path = options->symvers ? options->symvers : options->system_map;
	struct verifier verifier = { .run = run };
	int status = path ? read_kernel_symbols(&verifier, path, err) : 0;

	if (options->report_unknown && !path) {
		report_warning(&run->tree->reporter, "no-kernel-symbols", NO_ORIGIN,
			       "-e needs -E or -F");
		run->fault_count++;
	} else if (options->report_unknown && status == 0) {
		LIST_EACH(const struct depgen_module *, module, &run->modules)
			check_imports(&verifier, module);
	}
	if (status == 0 && options->strict)
		status = check_all_depends(&verifier, err);
	if (status == 0 && options->strict && run->fault_count)
		status = fail(err, ENOEXEC, "%zu problem%s found, so the indexes were not replaced",
			      run->fault_count, run->fault_count == 1 ? "" : "s");
	arena_release(&verifier.arena);
	return status;
}
