#include "cli/events.h"

enum {
	OPTION_FORCE_MODVERSION = 256,
	OPTION_FORCE_VERMAGIC,
	OPTION_STRICT
};

static const char help[] =
	"Usage: insmod [OPTION]... FILE [PARAMETER]...\n"
	"Load one module file, without its dependencies. FILE may be - for standard input.\n"
	"\n"
	"  -f, --force             both of the next two; this can crash the machine\n"
	"      --force-modversion  ignore the versions of its symbols\n"
	"      --force-vermagic    ignore which kernel it was built for\n"
	"      --strict            refuse unknown and ill-typed parameters\n"
	"  -n, --dry-run           do everything but load it\n"
	"  -q, --quiet             print no messages\n"
	"  -s, --syslog            send messages to syslog\n"
	"  -v, --verbose           accepted, and changes nothing\n"
	"  -V, --version           show the version\n"
	"  -h, --help              show this help\n";

static const struct option long_options[] = {
	{ "force", no_argument, NULL, 'f' },
	{ "force-modversion", no_argument, NULL, OPTION_FORCE_MODVERSION },
	{ "force-vermagic", no_argument, NULL, OPTION_FORCE_VERMAGIC },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "syslog", no_argument, NULL, 's' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static int insert(const char *path, struct modrig_load_options options)
{
	struct cli_events events = { .refusal_level = CLI_ERROR };
	struct modrig_tree *tree = cli_open_tree((struct modrig_tree_options){ 0 });
	struct modrig_error err;

	if (!tree)
		return EXIT_FAILURE;
	options.event = cli_event;
	options.data = &events;

	int status = modrig_insert(tree, path, &options, &err);

	modrig_tree_close(tree);
	return cli_events_status(&events, status, &err);
}

int insmod_main(int argc, char **argv)
{
	struct modrig_load_options options = { .size = sizeof(options) };

	for (int option;
	     (option = getopt_long(argc, argv, "fnqsvVhkpLx", long_options, NULL)) != -1;) {
		switch (option) {
		case 'f':
			options.flags |= MODRIG_FORCE_MODVERSIONS | MODRIG_FORCE_VERMAGIC;
			break;
		case OPTION_FORCE_MODVERSION:
			options.flags |= MODRIG_FORCE_MODVERSIONS;
			break;
		case OPTION_FORCE_VERMAGIC:
			options.flags |= MODRIG_FORCE_VERMAGIC;
			break;
		case OPTION_STRICT:
			options.flags |= MODRIG_STRICT;
			break;
		case 'n':
			options.flags |= MODRIG_DRY_RUN;
			break;
		case 'q':
			cli_set_quiet();
			break;
		case 's':
			cli_set_syslog();
			break;
		case 'V':
			return cli_version();
		case 'h':
			return cli_help(help);
		case '?':
			return EXIT_FAILURE;
		default: /* -v, and what BusyBox and module-init-tools kept from Linux 2.4. */
			break;
		}
	}
	if (optind == argc) {
		cli_message(CLI_ERROR, "missing filename.");
		return EXIT_FAILURE;
	}
	options.arguments = cli_list(argv + optind + 1);
	return insert(argv[optind], options);
}
