/* The checks that leave the indexes as they are: unknown symbols, versions and depends=. */
#include "base/str.h"
#include "depgen/depgen.h"
#include "format/name.h"
#include "format/records.h"
#include "format/symvers.h"
#include "sys/file.h"

struct verifier {
	struct depgen *run;
	struct arena arena;
	struct table kernel; /* Of struct modrig_symbol. */
	struct table names;
};

static int read_kernel_symbols(struct verifier *verifier, const char *path,
			       struct modrig_error *err)
{
	/* The loader itself supplies these. */
	static const struct modrig_symbol implied[] = { { .name = "__this_module" },
							{ .name = "_GLOBAL_OFFSET_TABLE_" },
							{ .name = "TOC." } };
	const struct depgen *run = verifier->run;
	struct arena *arena = &verifier->arena;
	struct list exports = { 0 };
	char *text;
	int status = file_read(path, arena, &text, NULL, err);

	if (status < 0 || !run->options.report_unknown)
		return status;
	if (run->options.symvers)
		status = symvers_parse(path, text, arena, &exports, err);
	else
		symbol_map_parse(text, arena, &exports);
	for (size_t i = 0; i < COUNT_OF(implied); i++)
		table_put(arena, &verifier->kernel, implied[i].name, &implied[i]);
	LIST_EACH(const struct listed_export *, export, &exports) {
		if (!export->owner)
			table_put(arena, &verifier->kernel, export->symbol.name, &export->symbol);
	}
	return status < 0 ? status : arena_check(arena, err);
}

static const struct modrig_symbol *find_export(const struct verifier *verifier, const char *import)
{
	const char *name = depgen_import_name(verifier->run, import);
	const struct depgen_export *export = table_get(&verifier->run->exports_by_name, name);

	return export ? &export->symbol : table_get(&verifier->kernel, name);
}

static void check_imports(const struct verifier *verifier, const struct depgen_module *module)
{
	struct depgen *run = verifier->run;
	struct bytes imports = facts_part(module->facts, FACT_IMPORTS);
	struct modrig_symbol import;

	while (facts_next_symbol(&imports, &import)) {
		const struct modrig_symbol *export = find_export(verifier, import.name);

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

	for (const char *line; (line = str_next_line(&builtins));)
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
