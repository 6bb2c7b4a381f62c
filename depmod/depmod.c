/* depmod: write the indexes of a kernel's modules. */
#include <string.h>

#include "cli/cli.h"
#include "cli/progress.h"

#define PROCEED (-1)

static const char help[] =
	"Usage: depmod [OPTION]... [RELEASE [FILE]...]\n"
	"Index the modules of the kernel RELEASE, or only the given files.\n"
	"\n"
	"  -a, --all                 index every module, even if files are given\n"
	"  -A, --quick               do nothing if the indexes are up to date\n"
	"  -n, --show, --dry-run     print the text indexes, and write nothing\n"
	"  -v, --verbose             print the symbol behind each dependency\n"
	"  -w, --warn                warn of an alias that a module repeats\n"
	"  -e, --errsyms             warn of symbols that nothing exports; needs -E or -F\n"
	"  -E, --symvers=FILE        take the kernel's exports from a Module.symvers\n"
	"  -F, --filesyms=FILE       take the kernel's exports from a System.map\n"
	"  -P, --symbol-prefix=CHAR  drop CHAR from the front of symbols\n"
	"      --strict              fail on a corrupt module, a missing dependency or -e's warnings\n"
	"\n"
	"  -b, --basedir=DIR         put DIR before the module directory\n"
	"      --root=DIR            take both modules and configuration from DIR\n"
	"  -m, --moduledir=DIR       use DIR in place of " MODULE_DIRECTORY "\n"
	"  -o, --outdir=DIR          write below DIR in place of the base directory\n"
	"  -C, --config=PATH         read this file or directory in place of depmod.d\n"
	"\n"
	"  -j, --jobs=N              use N threads (default: one for each CPU)\n"
	"      --no-cache            neither read nor write the cache\n"
	"  -V, --version             show the version\n"
	"  -h, --help                show this help\n";

enum {
	OPTION_ROOT = 256,
	OPTION_STRICT,
	OPTION_NO_CACHE
};

static const char short_options[] = "aAb:C:eE:F:hj:m:no:P:qruvVw";
static const struct option long_options[] = {
	{ "all", no_argument, NULL, 'a' },
	{ "basedir", required_argument, NULL, 'b' },
	{ "config", required_argument, NULL, 'C' },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "errsyms", no_argument, NULL, 'e' },
	{ "filesyms", required_argument, NULL, 'F' },
	{ "help", no_argument, NULL, 'h' },
	{ "jobs", required_argument, NULL, 'j' },
	{ "moduledir", required_argument, NULL, 'm' },
	{ "no-cache", no_argument, NULL, OPTION_NO_CACHE },
	{ "outdir", required_argument, NULL, 'o' },
	{ "quick", no_argument, NULL, 'A' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "root", required_argument, NULL, OPTION_ROOT },
	{ "show", no_argument, NULL, 'n' },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "symbol-prefix", required_argument, NULL, 'P' },
	{ "symvers", required_argument, NULL, 'E' },
	{ "unresolved-error", no_argument, NULL, 'u' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "warn", no_argument, NULL, 'w' },
	{ 0 },
};

struct arguments {
	struct modrig_tree_options tree;
	struct modrig_depmod_options depmod;
	const char **config;
	size_t config_count;
	const char *outdir;
	bool all;
};

static void print_text(void *unused, const char *text)
{
	(void)unused;
	cli_print(text);
}

static void print_dependency(void *unused, const char *path, const char *symbol, const char *owner)
{
	const char *const parts[] = { path, " needs \"", symbol, "\": ", owner, "\n", NULL };

	for (const char *const *part = parts; *part; part++)
		print_text(unused, *part);
}

static void show_progress(void *bar, uint64_t done, uint64_t total)
{
	cli_progress_update(bar, done, total);
}

/* Returns PROCEED, or an exit status. */
static int take_option(struct arguments *arguments, int option)
{
	struct modrig_depmod_options *depmod = &arguments->depmod;

	switch (option) {
	case 'a':
		arguments->all = true;
		break;
	case 'A':
		depmod->only_if_stale = true;
		break;
	case 'b':
		arguments->tree.basedir = optarg;
		break;
	case 'C':
		arguments->config[arguments->config_count++] = optarg;
		depmod->config = arguments->config;
		break;
	case 'e':
		depmod->report_unknown = true;
		break;
	case 'E':
		depmod->symvers = optarg;
		break;
	case 'F':
		depmod->system_map = optarg;
		break;
	case 'j':
		return cli_jobs(optarg, &depmod->threads) ? PROCEED : EXIT_FAILURE;
	case 'm':
		arguments->tree.module_directory = optarg;
		break;
	case 'n':
		depmod->print = print_text;
		break;
	case 'o':
		/* An unset shell variable must not send another tree's indexes to "/". */
		if (!*optarg) {
			cli_message(CLI_ERROR, "the name of the output directory is empty");
			return EXIT_FAILURE;
		}
		arguments->outdir = optarg;
		break;
	case 'P':
		if (optarg[0] && optarg[1]) {
			cli_message(CLI_FATAL, "-P only takes a single char");
			return EXIT_FAILURE;
		}
		depmod->symbol_prefix = optarg[0];
		break;
	case 'v':
		depmod->dependency = print_dependency;
		break;
	case 'w':
		depmod->report_duplicates = true;
		break;
	case OPTION_NO_CACHE:
		depmod->no_cache = true;
		break;
	case OPTION_ROOT:
		arguments->tree.root = optarg;
		break;
	case OPTION_STRICT:
		depmod->strict = true;
		break;
	case 'q': /* These three mean nothing, but BusyBox and older depmods accept them. */
	case 'r':
	case 'u':
		break;
	case 'h':
		return cli_help(help);
	case 'V':
		return cli_version();
	default:
		return EXIT_FAILURE;
	}
	return PROCEED;
}

static bool looks_like_release(const char *text)
{
	size_t major = strspn(text, "0123456789");

	return major && text[major] == '.' && text[major + 1] >= '0' && text[major + 1] <= '9';
}

static int parse(struct arguments *arguments, int argc, char **argv)
{
	int status = PROCEED;

	for (int option; status == PROCEED && (option = getopt_long(argc, argv, short_options,
								    long_options, NULL)) >= 0;)
		status = take_option(arguments, option);
	if (status != PROCEED || optind == argc)
		return status;
	if (!looks_like_release(argv[optind])) {
		cli_message(CLI_ERROR, "Bad version passed %s", argv[optind]);
		return EXIT_FAILURE;
	}
	arguments->tree.release = argv[optind];
	if (optind + 1 < argc && !arguments->all)
		arguments->depmod.files = cli_list(argv + optind + 1);
	return PROCEED;
}

static int run(struct arguments *arguments, struct modrig_tree *tree)
{
	const char *modules = arguments->tree.module_directory;
	struct modrig_depmod_options options = arguments->depmod;
	struct cli_progress bar;
	struct modrig_error err;
	char *output = NULL;

	if (arguments->outdir &&
	    asprintf(&output, "%s/%s/%s", arguments->outdir, modules ? modules : MODULE_DIRECTORY,
		     modrig_tree_release(tree)) < 0)
		return cli_fail_memory();
	options.output = output;
	options.data = &bar;
	if (cli_progress_start(&bar, "depmod: reading modules"))
		options.progress = show_progress;

	int status = modrig_depmod(tree, &options, &err);

	free(output);
	return status < 0 ? cli_fail(&err) : EXIT_SUCCESS;
}

int depmod_main(int argc, char **argv)
{
	struct arguments arguments = { .depmod.size = sizeof(arguments.depmod),
				       .config = calloc((size_t)argc, sizeof(char *)) };

	if (!arguments.config)
		return cli_fail_memory();

	int status = parse(&arguments, argc, argv);

	if (status == PROCEED) {
		struct modrig_tree *tree = cli_open_tree(arguments.tree);

		status = tree ? run(&arguments, tree) : EXIT_FAILURE;
		modrig_tree_close(tree);
	}
	free(arguments.config);
	return status;
}
