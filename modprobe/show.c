/* The modes of modprobe that only print. */
#include <inttypes.h>
#include <string.h>

#include "modprobe/modprobe.h"

static void print_line(const char *text)
{
	cli_print(text);
	putchar('\n');
}

int modprobe_resolve(struct modrig_tree *tree, const struct modprobe_args *args)
{
	struct cli_events events = { .refusal_level = args->all ? CLI_WARNING : CLI_FATAL };
	const struct modrig_load_options options = {
		.size = sizeof(options),
		.flags = MODRIG_RESOLVE_ONLY | MODRIG_KEEP_GOING |
			 (args->load.flags & MODRIG_ALLOW_PATHS),
		.event = cli_event,
		.data = &events,
	};
	const char *one_name[] = { args->operands[0], NULL };
	const struct modrig_plan *plan;
	struct modrig_error err;

	if (modrig_plan_make(tree, args->all ? cli_list(args->operands) : one_name, &options, &plan,
			     &err) < 0)
		return cli_fail(&err);
	if (WITH_COMMANDS && args->json)
		modprobe_json_requests(plan);
	for (size_t i = 0; !args->json && i < plan->step_count; i++)
		print_line(plan->steps[i]->name);

	/* There is nothing to do but tell of the names that matched nothing. */
	int status = modrig_plan_run(tree, plan, &options, &err);

	modrig_free(plan);
	return cli_events_status(&events, status, &err);
}

/* There are tens of thousands of aliases, so their lines are printed many at a time. */
struct batch {
	size_t used;
	char lines[1U << 16];
};

static void batch_flush(struct batch *batch)
{
	batch->lines[batch->used] = '\0';
	cli_print(batch->lines);
	batch->used = 0;
}

static inline void batch_add(struct batch *batch, const char *text)
{
	size_t length = strlen(text);

	if (length >= sizeof(batch->lines) - batch->used)
		batch_flush(batch);
	if (length >= sizeof(batch->lines)) {
		cli_print(text);
		return;
	}
	memcpy(batch->lines + batch->used, text, length);
	batch->used += length;
}

static int add_alias(void *batch, const char *key, const char *value, uint32_t priority)
{
	(void)priority;
	batch_add(batch, "alias ");
	batch_add(batch, key);
	batch_add(batch, " ");
	batch_add(batch, value);
	batch_add(batch, "\n");
	return 0;
}

static int show_aliases(struct modrig_tree *tree)
{
	static struct batch batch;
	struct modrig_error err;
	int status = modrig_index_each(tree, MODRIG_INDEX_ALIAS, add_alias, &batch, &err);

	if (status == 0)
		status = modrig_index_each(tree, MODRIG_INDEX_SYMBOLS, add_alias, &batch, &err);
	batch_flush(&batch);
	return status < 0 ? cli_fail(&err) : EXIT_SUCCESS;
}

int modprobe_show_config(struct modrig_tree *tree)
{
	struct modrig_error err;

	for (enum modrig_rule_kind kind = 0; kind <= MODRIG_RULE_WEAKDEP; kind++) {
		const struct modrig_rules *rules;

		if (modrig_rules_find(tree, kind, NULL, &rules, &err) < 0)
			return cli_fail(&err);
		for (size_t i = 0; i < rules->count; i++) {
			const struct modrig_rule *rule = rules->items[i];

			printf("%s ", rule->keyword);
			cli_print(rule->name);
			if (kind != MODRIG_RULE_BLACKLIST && kind != MODRIG_RULE_MASK)
				putchar(' ');
			print_line(rule->value);
		}
		modrig_free(rules);
	}
	fputs("\n# End of configuration files. Dumping indexes now:\n\n", stdout);
	return show_aliases(tree);
}

int modprobe_list(struct modrig_tree *tree, const struct modprobe_args *args)
{
	const char *directory = modrig_tree_directory(tree);
	size_t length = strlen(directory);
	char **pattern = args->operands;
	struct modrig_error err;

	do {
		const struct modrig_modules *modules;

		if (modrig_list(tree, *pattern, args->list_type, &modules, &err) < 0)
			return cli_fail(&err);
		for (size_t i = 0; i < modules->count; i++) {
			const char *path = modules->items[i]->path;
			bool is_inside =
				strncmp(path, directory, length) == 0 && path[length] == '/';

			print_line(is_inside ? path + length + 1 : path);
		}
		modrig_free(modules);
	} while (*pattern && *++pattern);
	return EXIT_SUCCESS;
}

int modprobe_show_symbols(const char *path, enum modrig_symbol_kind kind)
{
	const struct modrig_symbols *symbols = NULL;
	struct modrig_image *image = NULL;
	struct modrig_error err;
	int status = modrig_image_open(path, &image, &err);

	if (status == 0)
		status = modrig_image_symbols(image, kind, &symbols, &err);
	modrig_image_close(image);
	if (status != 0) {
		cli_message(CLI_FATAL, "%s", err.message);
		return EXIT_FAILURE;
	}
	for (size_t i = 0; i < symbols->count; i++) {
		printf("0x%08" PRIx32 "\t", symbols->items[i]->crc);
		print_line(symbols->items[i]->name);
	}
	status = symbols->count ? EXIT_SUCCESS : EXIT_FAILURE;
	if (!symbols->count)
		cli_message(CLI_FATAL, "%s has no %s", path,
			    kind == MODRIG_SYMBOLS_EXPORTS ? "exports" : "symbol versions");
	modrig_free(symbols);
	return status;
}
