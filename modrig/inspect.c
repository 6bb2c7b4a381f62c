/* modrig inspect: what is inside a module file. */
#include <inttypes.h>
#include <string.h>

#include "modrig/command.h"

#define LABEL "%-14s"
#define CRC_BYTES sizeof("0x12345678")

static const char help[] =
	"Usage: modrig inspect [OPTION...] MODULE|FILE...\n"
	"Show a module's build, memory, sections, symbols and signature.\n\n" COMMAND_JSON_HELP
		COMMAND_HELP;

static const struct option options[] = {
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

static const char *const residences[] = {
	[MODRIG_RESIDENCE_NONE] = NULL,
	[MODRIG_RESIDENCE_CORE] = "core",
	[MODRIG_RESIDENCE_INIT] = "init",
	[MODRIG_RESIDENCE_PER_CPU] = "per-cpu",
};

/* NULL if the symbol has none. */
static const char *format_crc(const struct modrig_symbol *symbol, char text[CRC_BYTES])
{
	snprintf(text, CRC_BYTES, "0x%08" PRIx32, symbol->crc);
	return symbol->has_crc ? text : NULL;
}

static void print_line(const char *label, const char *text)
{
	printf(LABEL, label);
	cli_print_inline(text);
	putchar('\n');
}

/* Pads @text to @width, and always leaves a gap after it. */
static void print_column(const char *text, size_t width)
{
	size_t length = strlen(text);

	cli_print_inline(text);
	printf("%*s", length < width ? (int)(width - length) + 2 : 2, "");
}

static void print_heading(const char *title, size_t count)
{
	putchar('\n');
	command_print_styled("1", title);
	printf(" (%zu)\n", count);
}

static void print_signature(const struct modrig_signature *signature)
{
	if (!signature || signature->problem) {
		print_line("signature:", signature ? signature->problem : "none");
		return;
	}
	printf(LABEL "%s, %s, not verified\n", "signature:", signature->type, signature->hash);
	print_line("signer:", signature->signer);
	printf(LABEL "%s\n", "key:", signature->key);
}

static void print_summary(const struct modrig_inspection *module)
{
	print_line("name:", module->name);
	print_line("file:", module->path);
	printf(LABEL "%" PRIu64 " bytes", "size:", module->size);
	if (strcmp(module->compression, "none") != 0)
		printf(", %" PRIu64 " with %s", module->file_size, module->compression);
	printf("\n" LABEL "%s, %u-bit, %s-endian\n", "architecture:", module->architecture,
	       module->bits, module->big_endian ? "big" : "little");
	if (!module->compilers.count)
		print_line("compiler:", "not recorded");
	for (size_t i = 0; i < module->compilers.count; i++)
		print_line("compiler:", module->compilers.items[i]);
	print_line("vermagic:", module->vermagic ? module->vermagic : "none");
	for (size_t i = 0; i < module->vermagic_words.count; i++) {
		printf(LABEL "  ", "");
		print_column(module->vermagic_words.items[i]->key, 20);
		puts(module->vermagic_words.items[i]->value);
	}
	print_signature(module->signature);
}

static void print_memory_row(const char *label, const struct modrig_memory *memory)
{
	printf("  %-22s %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %14" PRIu64 "\n", label,
	       memory->code, memory->read_only, memory->data, memory->symbols, memory->total);
}

static void print_memory(const struct modrig_inspection *module)
{
	putchar('\n');
	command_print_styled("1", "Memory");
	printf("%-18s %9s %9s %9s %9s %14s\n", " (bytes)", "code", "read-only", "data", "symbols",
	       "in 4 KiB pages");
	print_memory_row("core: stays", &module->core);
	print_memory_row("init: freed after it", &module->init);
	if (module->per_cpu)
		printf("  and %" PRIu64 " for each CPU\n", module->per_cpu);
}

static void print_sections(const struct modrig_sections *sections)
{
	print_heading("Sections", sections->count);
	printf("  %9s  %5s  %-5s  %-7s  %-16s  %s\n", "size", "align", "flags", "memory", "type",
	       "name");
	for (size_t i = 0; i < sections->count; i++) {
		const struct modrig_section *section = sections->items[i];
		const char *residence = residences[section->residence];

		printf("  %9" PRIu64 "  %5" PRIu64 "  %-5s  %-7s  %-16s  ", section->size,
		       section->align, *section->flags ? section->flags : "-",
		       residence ? residence : "-", section->type);
		cli_print_inline(section->name);
		putchar('\n');
	}
}

static void print_symbol(const struct modrig_symbol *symbol, const char *column, size_t width)
{
	char text[CRC_BYTES];
	const char *crc = format_crc(symbol, text);

	printf("  %-10s  ", crc ? crc : "-");
	print_column(column, width);
	cli_print_inline(symbol->name);
	if (symbol->name_space) {
		fputs(" in namespace ", stdout);
		cli_print_inline(symbol->name_space);
	}
	puts(symbol->weak ? " (weak)" : "");
}

static void print_text(const struct modrig_inspection *module)
{
	print_summary(module);
	print_memory(module);
	print_sections(&module->sections);
	print_heading("Exports", module->exports.count);
	for (size_t i = 0; i < module->exports.count; i++) {
		const struct modrig_symbol *symbol = module->exports.items[i];

		print_symbol(symbol, symbol->gpl_only ? "GPL only" : "any licence", 20);
	}
	print_heading("Imports", module->imports.count);
	for (size_t i = 0; i < module->imports.count; i++) {
		const struct modrig_import *import = module->imports.items[i];

		print_symbol(import->symbol, import->provider ? import->provider : "(no module)",
			     20);
	}
}

struct inspector {
	struct modrig_tree *tree;
	struct json *json; /* Or NULL for text. */
	size_t shown;
	int status;
};

static void json_memory(struct json *json, const char *key, const struct modrig_memory *memory)
{
	json_object(json, key);
	json_size(json, "code", memory->code);
	json_size(json, "read_only", memory->read_only);
	json_size(json, "data", memory->data);
	json_size(json, "symbols", memory->symbols);
	json_size(json, "total", memory->total);
	json_object_end(json);
}

static void json_build(struct json *json, const struct modrig_inspection *module)
{
	json_string(json, "architecture", module->architecture);
	json_size(json, "bits", module->bits);
	json_bool(json, "big_endian", module->big_endian);
	json_strings(json, "compilers", module->compilers);
	json_string(json, "vermagic", module->vermagic);
	json_array(json, "vermagic_words");
	for (size_t i = 0; i < module->vermagic_words.count; i++) {
		json_object(json, NULL);
		json_string(json, "word", module->vermagic_words.items[i]->key);
		json_string(json, "meaning", module->vermagic_words.items[i]->value);
		json_object_end(json);
	}
	json_array_end(json);
}

static void json_signature(struct json *json, const struct modrig_signature *signature)
{
	if (!signature) {
		json_string(json, "signature", NULL);
		return;
	}
	json_object(json, "signature");
	json_string(json, "type", signature->type);
	json_string(json, "signer", signature->signer);
	json_string(json, "key", signature->key);
	json_string(json, "hash", signature->hash);
	json_string(json, "problem", signature->problem);
	json_object_end(json);
}

static void json_sections(struct json *json, const struct modrig_sections *sections)
{
	json_array(json, "sections");
	for (size_t i = 0; i < sections->count; i++) {
		const struct modrig_section *section = sections->items[i];

		json_object(json, NULL);
		json_string(json, "name", section->name);
		json_string(json, "type", section->type);
		json_string(json, "flags", section->flags);
		json_size(json, "size", section->size);
		json_size(json, "align", section->align);
		json_string(json, "memory", residences[section->residence]);
		json_object_end(json);
	}
	json_array_end(json);
}

static void json_symbol_start(struct json *json, const struct modrig_symbol *symbol)
{
	char text[CRC_BYTES];

	json_object(json, NULL);
	json_string(json, "name", symbol->name);
	json_string(json, "crc", format_crc(symbol, text));
}

static void json_symbols(struct json *json, const struct modrig_inspection *module)
{
	json_array(json, "exports");
	for (size_t i = 0; i < module->exports.count; i++) {
		json_symbol_start(json, module->exports.items[i]);
		json_string(json, "namespace", module->exports.items[i]->name_space);
		json_bool(json, "gpl_only", module->exports.items[i]->gpl_only);
		json_object_end(json);
	}
	json_array_end(json);
	json_array(json, "imports");
	for (size_t i = 0; i < module->imports.count; i++) {
		json_symbol_start(json, module->imports.items[i]->symbol);
		json_string(json, "provider", module->imports.items[i]->provider);
		json_bool(json, "weak", module->imports.items[i]->symbol->weak);
		json_object_end(json);
	}
	json_array_end(json);
}

static void print_json(struct json *json, const struct modrig_inspection *module)
{
	json_object(json, NULL);
	json_string(json, "name", module->name);
	json_string(json, "path", module->path);
	json_string(json, "compression", module->compression);
	json_size(json, "file_size", module->file_size);
	json_size(json, "size", module->size);
	json_build(json, module);
	json_signature(json, module->signature);
	json_memory(json, "core", &module->core);
	json_memory(json, "init", &module->init);
	json_size(json, "per_cpu", module->per_cpu);
	json_sections(json, &module->sections);
	json_symbols(json, module);
	json_object_end(json);
}

static void inspect(void *data, const struct modrig_info *found, const struct modrig_error *failure)
{
	const struct modrig_inspection *module = NULL;
	struct inspector *inspector = data;
	struct modrig_error err;

	if (failure) {
		inspector->status = cli_fail(failure);
	} else if (!found->path) {
		cli_message(CLI_ERROR, "%s is built in, and has no file to inspect", found->name);
		inspector->status = EXIT_FAILURE;
	} else if (modrig_inspect(inspector->tree, found->path, &module, &err) < 0) {
		inspector->status = cli_fail(&err);
	} else if (inspector->json) {
		print_json(inspector->json, module);
	} else {
		fputs(inspector->shown++ ? "\n" : "", stdout);
		print_text(module);
	}
	modrig_free(module);
}

int inspect_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = COMMAND_SHORT_OPTIONS,
				   .long_options = options };

	command_option(&command, argc, argv);
	if (command.finished)
		return command.status;
	if (optind == argc)
		return command_misuse(argv[0], "name a module or a file");

	struct json json = { 0 };
	struct inspector inspector = { .tree = cli_open_tree(command.tree),
				       .json = command.json ? &json : NULL };
	const struct modrig_info_options finding = {
		.size = sizeof(finding), .field = "filename", .visit = inspect, .data = &inspector
	};

	if (!inspector.tree)
		return EXIT_FAILURE;
	if (command.json)
		json_array(&json, NULL);
	modrig_info_each(inspector.tree, cli_list(argv + optind), &finding, NULL);
	if (command.json)
		json_array_end(&json);
	modrig_tree_close(inspector.tree);
	return inspector.status;
}
