/* modrig params: a module's parameters as declared, configured and live; and changing them. */
#include <string.h>

#include "modrig/command.h"

static const char help[] =
	"Usage: modrig params [OPTION...] MODULE\n"
	"Show each parameter's type, description, configured value and live value.\n\n"
	"      --set=NAME=VALUE       change one in the running kernel; may be repeated\n" COMMAND_JSON_HELP
		COMMAND_HELP;

static const struct option options[] = {
	{ "set", required_argument, NULL, COMMAND_OPTION_OWN },
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

static void print_value(const char *label, const char *value)
{
	printf("    %-12s", label);
	cli_print_inline(!value ? "(no value)" : *value ? value : "\"\"");
}

static void print_setting(const struct modrig_setting *setting, bool counts)
{
	print_value(counts ? "configured:" : "overridden:", setting->value);
	fputs("  (", stdout);
	cli_print_inline(setting->origin.file);
	if (setting->origin.line)
		printf(":%u", setting->origin.line);
	puts(")");
}

static void print_description(const char *text)
{
	char line[512];

	while (text && *(text += strspn(text, " \t\n"))) {
		size_t length = strcspn(text, "\n");

		length = length < sizeof(line) ? length : sizeof(line) - 1;
		memcpy(line, text, length);
		line[length] = '\0';
		fputs("    ", stdout);
		cli_print(line);
		putchar('\n');
		text += length;
	}
}

static void print_param(const struct modrig_tunable *param)
{
	static const char *const accesses[] = {
		[MODRIG_ACCESS_UNKNOWN] = "",
		[MODRIG_ACCESS_LOAD_TIME] = ", cannot be changed at run time",
		[MODRIG_ACCESS_RUN_TIME] = ", can be changed at run time",
	};

	command_print_styled("1", param->name);
	fputs(" (", stdout);
	cli_print_inline(param->type ? param->type : "no declared type");
	printf("%s)\n", accesses[param->access]);
	print_description(param->description);
	for (size_t i = param->settings.count; i--;)
		print_setting(param->settings.items[i], i + 1 == param->settings.count);
	if (param->live) {
		print_value("live:", param->live);
		putchar('\n');
	}
}

static void print_text(const struct modrig_tunables *params)
{
	command_print_styled("1", params->module);
	printf(": %s%zu parameter%s\n",
	       params->builtin   ? "built in, "
	       : params->running ? "loaded, "
				 : "",
	       params->count, params->count == 1 ? "" : "s");
	for (size_t i = 0; i < params->count; i++) {
		putchar('\n');
		print_param(params->items[i]);
	}
}

static void print_json(const struct modrig_tunables *params)
{
	static const char *const accesses[] = {
		[MODRIG_ACCESS_UNKNOWN] = NULL,
		[MODRIG_ACCESS_LOAD_TIME] = "load-time",
		[MODRIG_ACCESS_RUN_TIME] = "run-time",
	};
	struct json json = { 0 };

	json_object(&json, NULL);
	json_string(&json, "module", params->module);
	json_bool(&json, "builtin", params->builtin);
	json_bool(&json, "running", params->running);
	json_array(&json, "parameters");
	for (size_t i = 0; i < params->count; i++) {
		const struct modrig_tunable *param = params->items[i];

		json_object(&json, NULL);
		json_string(&json, "name", param->name);
		json_string(&json, "type", param->type);
		json_string(&json, "description", param->description);
		json_string(&json, "access", accesses[param->access]);
		json_string(&json, "live", param->live);
		json_array(&json, "settings");
		for (size_t j = 0; j < param->settings.count; j++)
			json_setting(&json, param->settings.items[j]);
		json_array_end(&json);
		json_object_end(&json);
	}
	json_array_end(&json);
	json_object_end(&json);
}

static int run(const struct command *command, const char *module, const char *const *assignments)
{
	struct modrig_tree *tree = cli_open_tree(command->tree);
	const struct modrig_tunables *params = NULL;
	struct modrig_error err;

	if (!tree)
		return EXIT_FAILURE;

	int status = *assignments ? modrig_tunables_set(tree, module, assignments, &err) : 0;

	if (status == 0 && (!*assignments || command->json))
		status = modrig_tunables_get(tree, module, &params, &err);
	if (params)
		(command->json ? print_json : print_text)(params);
	modrig_free(params);
	modrig_tree_close(tree);
	return status < 0 ? cli_fail(&err) : EXIT_SUCCESS;
}

int params_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = COMMAND_SHORT_OPTIONS,
				   .long_options = options };
	const char **assignments = calloc((size_t)argc, sizeof(*assignments));
	size_t count = 0;

	if (!assignments)
		return cli_fail_memory();
	while (command_option(&command, argc, argv))
		assignments[count++] = optarg;

	int status = command.finished     ? command.status
		     : optind + 1 == argc ? run(&command, argv[optind], assignments)
					  : command_misuse(argv[0], "name one module");

	free(assignments);
	return status;
}
