#include "cli/events.h"

static const char help[] =
	"Usage: rmmod [OPTION]... MODULE...\n"
	"Unload modules, given by name or by path, and nothing that they need.\n"
	"\n"
	"  -f, --force    unload even a module in use; this can crash the machine\n"
	"  -q, --quiet    print no messages\n"
	"  -s, --syslog   send messages to syslog\n"
	"  -v, --verbose  accepted, and changes nothing\n"
	"  -V, --version  show the version\n"
	"  -h, --help     show this help\n";

static const struct option long_options[] = {
	{ "force", no_argument, NULL, 'f' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "syslog", no_argument, NULL, 's' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ "all", no_argument, NULL, 'a' },
	{ "wait", no_argument, NULL, 'w' },
	{ 0 },
};

static int delete_each(char **names, unsigned flags)
{
	struct modrig_tree *tree = cli_open_tree((struct modrig_tree_options){ 0 });
	int result = tree ? EXIT_SUCCESS : EXIT_FAILURE;

	for (; tree && *names; names++) {
		struct cli_events events = { .refusal_level = CLI_ERROR };
		const struct modrig_load_options options = {
			.size = sizeof(options), .flags = flags, .event = cli_event, .data = &events
		};
		struct modrig_error err;

		result |= cli_events_status(&events, modrig_delete(tree, *names, &options, &err),
					    &err);
	}
	modrig_tree_close(tree);
	return result;
}

int rmmod_main(int argc, char **argv)
{
	unsigned flags = 0;
	bool all_unused = false;

	for (int option;
	     (option = getopt_long(argc, argv, "fqsvVhawr", long_options, NULL)) != -1;) {
		switch (option) {
		case 'f':
			flags |= MODRIG_FORCE_DELETE;
			break;
		case 'q':
			cli_set_quiet();
			break;
		case 's':
			cli_set_syslog();
			break;
		case 'a': /* No kernel since 2.6 has had "all unused modules". */
			all_unused = true;
			break;
		case 'V':
			return cli_version();
		case 'h':
			return cli_help(help);
		case '?':
			return EXIT_FAILURE;
		default: /* -v, and flags that do nothing in BusyBox either. */
			break;
		}
	}
	if (optind == argc && !all_unused) {
		cli_message(CLI_ERROR, "missing module name.");
		return EXIT_FAILURE;
	}
	return delete_each(argv + optind, flags);
}
