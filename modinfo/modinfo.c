/* modinfo: show what modules say about themselves. */
#include <string.h>

#include "cli/cli.h"
#include "cli/json.h"

#define LABEL_COLUMNS 16

static const char help[] =
	"Usage: modinfo [OPTION...] MODULE|ALIAS|FILE...\n"
	"Show what kernel modules say about themselves.\n\n"
	"  -F, --field=FIELD          print only the values of FIELD\n"
	"  -a, --author               the same as -F author\n"
	"  -d, --description          the same as -F description\n"
	"  -l, --license              the same as -F license\n"
	"  -p, --parameters           the same as -F parm\n"
	"  -n, --filename             the same as -F filename\n"
	"  -0, --null                 end each field with NUL, not a newline\n"
	"      --json                 print JSON\n"
	"  -m, --modname              take each argument as a module's own name\n"
	"  -k, --set-version=VERSION  use this kernel release\n"
	"  -b, --basedir=DIR          look for /lib/modules below DIR\n"
	"      --root=DIR             the same, keeping links inside DIR and using its kernel\n"
	"  -V, --version              show the version\n"
	"  -h, --help                 show this help\n";

enum {
	OPTION_JSON = 256,
	OPTION_ROOT
};

static const struct option long_options[] = {
	{ "author", no_argument, NULL, 'a' },
	{ "basedir", required_argument, NULL, 'b' },
	{ "description", no_argument, NULL, 'd' },
	{ "field", required_argument, NULL, 'F' },
	{ "filename", no_argument, NULL, 'n' },
	{ "help", no_argument, NULL, 'h' },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "license", no_argument, NULL, 'l' },
	{ "modname", no_argument, NULL, 'm' },
	{ "null", no_argument, NULL, '0' },
	{ "parameters", no_argument, NULL, 'p' },
	{ "root", required_argument, NULL, OPTION_ROOT },
	{ "set-version", required_argument, NULL, 'k' },
	{ "version", no_argument, NULL, 'V' },
	{ NULL, 0, NULL, 0 },
};

struct output {
	const char *field; /* Or NULL for all. */
	char separator;
	bool as_json;
	struct json json;
};

static bool shows(const struct output *output, const char *key)
{
	return !output->field || strcmp(output->field, key) == 0;
}

static void print_label(const struct output *output, const char *key)
{
	static const char padded_colon[LABEL_COLUMNS] = ":               ";
	size_t length = strlen(key);

	if (output->field)
		return;
	cli_print(key);
	fwrite(padded_colon, 1, length < LABEL_COLUMNS ? LABEL_COLUMNS - length : 1, stdout);
}

/* Even under -0, the fields that do not come from a record keep their padded label. */
static void print_field(const struct output *output, const char *key, const char *value,
			bool is_record)
{
	if (!shows(output, key))
		return;
	if (is_record && !output->field && !output->separator) {
		cli_print(key);
		putchar('=');
	} else {
		print_label(output, key);
	}
	cli_print(value);
	putchar(output->separator);
}

static void print_parameter(const struct output *output, const struct modrig_parameter *parameter)
{
	bool brackets = parameter->type && (parameter->description || output->field);

	print_label(output, "parm");
	cli_print(parameter->name);
	putchar(':');
	cli_print(parameter->description ? parameter->description : "");
	cli_print(brackets ? " (" : "");
	cli_print(parameter->type ? parameter->type : "");
	cli_print(brackets ? ")" : "");
	putchar(output->separator);
}

/* Whether the merged parameters stand for @field. */
static bool is_merged(const struct output *output, const struct modrig_field *field)
{
	return strcmp(field->key, "parm") == 0 ||
	       (!output->field && strcmp(field->key, "parmtype") == 0);
}

static void print_text(const struct output *output, const struct modrig_info *info)
{
	if (!info->path)
		print_field(output, "name", info->name, false);
	print_field(output, "filename", info->path ? info->path : "(builtin)", false);
	for (size_t i = 0; i < info->fields.count; i++) {
		const struct modrig_field *field = info->fields.items[i];

		if (!is_merged(output, field))
			print_field(output, field->key, field->value, true);
	}
	for (size_t i = 0; i < info->parameters.count; i++)
		print_parameter(output, info->parameters.items[i]);
}

static void print_json(struct output *output, const struct modrig_info *info)
{
	struct json *json = &output->json;

	json_object(json, NULL);
	json_string(json, "name", info->name);
	json_string(json, "path", info->path);
	json_bool(json, "builtin", !info->path);
	json_array(json, "fields");
	for (size_t i = 0; i < info->fields.count; i++) {
		if (is_merged(output, info->fields.items[i]))
			continue;
		json_object(json, NULL);
		json_string(json, "key", info->fields.items[i]->key);
		json_string(json, "value", info->fields.items[i]->value);
		json_object_end(json);
	}
	json_array_end(json);
	json_array(json, "parameters");
	for (size_t i = 0; i < info->parameters.count; i++) {
		json_object(json, NULL);
		json_string(json, "name", info->parameters.items[i]->name);
		json_string(json, "type", info->parameters.items[i]->type);
		json_string(json, "description", info->parameters.items[i]->description);
		json_object_end(json);
	}
	json_array_end(json);
	json_object_end(json);
}

static void show(void *data, const struct modrig_info *info, const struct modrig_error *failure)
{
	struct output *output = data;

	if (info && !output->as_json)
		print_text(output, info);
	if (failure)
		cli_fail(failure);
	else if (info && output->as_json)
		print_json(output, info);
}

static int show_all(struct modrig_tree_options where, char **requests, bool names_only,
		    struct output *output)
{
	struct modrig_info_options options = { .size = sizeof(options),
					       .field = output->field,
					       .names_only = names_only,
					       .visit = show,
					       .data = output };
	struct modrig_tree *tree = cli_open_tree(where);

	if (!tree)
		return EXIT_FAILURE;
	if (output->as_json)
		json_array(&output->json, NULL);

	int status = modrig_info_each(tree, cli_list(requests), &options, NULL);

	if (output->as_json)
		json_array_end(&output->json);
	modrig_tree_close(tree);
	return status < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

static const char *field_of_option(int option)
{
	switch (option) {
	case 'a':
		return "author";
	case 'd':
		return "description";
	case 'l':
		return "license";
	case 'n':
		return "filename";
	case 'p':
		return "parm";
	default:
		return option == 'F' ? optarg : NULL;
	}
}

int modinfo_main(int argc, char **argv)
{
	struct modrig_tree_options where = { 0 };
	struct output output = { .separator = '\n' };
	bool names_only = false;

	for (int option;
	     (option = getopt_long(argc, argv, "0ab:dF:hk:lmnpV", long_options, NULL)) != -1;) {
		switch (option) {
		case '0':
			output.separator = '\0';
			break;
		case OPTION_JSON:
			output.as_json = true;
			break;
		case 'm':
			names_only = true;
			break;
		case 'k':
			where.release = optarg;
			break;
		case 'b':
			where.basedir = optarg;
			break;
		case OPTION_ROOT:
			where.root = optarg;
			break;
		case 'h':
			return cli_help(help);
		case 'V':
			return cli_version();
		default:
			if (!(output.field = field_of_option(option)))
				return EXIT_FAILURE;
		}
	}
	if (optind < argc)
		return show_all(where, argv + optind, names_only, &output);
	cli_message(CLI_ERROR, "missing module or filename.");
	return EXIT_FAILURE;
}
