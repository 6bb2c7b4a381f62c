#include "lsmod/lsmod.h"

#define OPTION_JSON 256

static const char help[] = "Usage: lsmod [OPTION]\n"
			   "List the loaded modules.\n"
			   "\n"
#if WITH_COMMANDS
			   "      --json     print JSON\n"
#endif
			   "  -s, --syslog   send errors to syslog\n"
			   "  -v, --verbose  accepted, and changes nothing\n"
			   "  -V, --version  show the version\n"
			   "  -h, --help     show this help\n";

static const struct option long_options[] = {
#if WITH_COMMANDS
	{ "json", no_argument, NULL, OPTION_JSON },
#endif
	{ "syslog", no_argument, NULL, 's' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static void print_table(const struct modrig_loaded_list *list)
{
	puts("Module                  Size  Used by");
	for (size_t i = 0; i < list->count; i++) {
		const struct modrig_loaded *module = list->items[i];
		char start[256];

		snprintf(start, sizeof(start), "%-19s %8llu  %d", module->name,
			 (unsigned long long)module->size, module->references);
		cli_print(start);
		for (size_t k = 0; k < module->holders.count; k++) {
			putchar(k ? ',' : ' ');
			cli_print(module->holders.items[k]);
		}
		putchar('\n');
	}
}

int lsmod_main(int argc, char **argv)
{
	const struct modrig_loaded_list *list;
	struct modrig_error err;
	bool as_json = false;

	for (int option; (option = getopt_long(argc, argv, "svVh", long_options, NULL)) != -1;) {
		switch (option) {
		case OPTION_JSON:
			as_json = true;
			break;
		case 's':
			cli_set_syslog();
			break;
		case 'v':
			break;
		case 'V':
			return cli_version();
		case 'h':
			return cli_help(help);
		default:
			return EXIT_FAILURE;
		}
	}
	if (optind < argc) {
		cli_message(CLI_ERROR, "too many arguments. See -h.");
		return EXIT_FAILURE;
	}
	if (modrig_loaded_find(NULL, &list, &err) < 0) {
		cli_message(CLI_ERROR, "could not get list of modules: %s", err.message);
		return EXIT_FAILURE;
	}
	(WITH_COMMANDS && as_json ? lsmod_print_json : print_table)(list);
	modrig_free(list);
	return EXIT_SUCCESS;
}
