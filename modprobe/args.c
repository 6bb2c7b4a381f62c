/* modprobe's command line, and MODPROBE_OPTIONS. */
#include <limits.h>
#include <string.h>

#include "modprobe/modprobe.h"

#define VARIABLE "MODPROBE_OPTIONS"

enum {
	OPTION_ROOT = 256,
	OPTION_REMOVE_HOLDERS,
	OPTION_FIRST_TIME,
	OPTION_FORCE_MODVERSION,
	OPTION_FORCE_VERMAGIC,
	OPTION_STRICT,
	OPTION_VERSIONS,
	OPTION_EXPORTS,
	OPTION_JSON,
};

static const char help[] =
	"Usage: modprobe [OPTION]... MODULE [PARAMETER]...\n"
	"       modprobe [OPTION]... -a|-r MODULE...\n"
	"Load or remove modules, by name or alias, with what they need.\n"
	"\n"
	"  -a, --all               every operand is a module\n"
	"  -j, --jobs=N            load up to N modules at once\n"
	"  -r, --remove            unload, with what is then unused\n"
	"      --remove-holders    with -r, also unload the modules that use it\n"
	"  -w, --wait=MSEC         keep trying to unload a module that is in use\n"
	"  -b, --use-blacklist     apply the blacklist to module names too\n"
	"  -i, --ignore-install    skip its install or remove command, and its softdeps\n"
	"      --first-time        fail if there is nothing to do\n"
	"      --strict            refuse unknown and ill-typed parameters\n"
	"  -f, --force             both of the next two; this can crash the machine\n"
	"      --force-modversion  ignore the versions of symbols\n"
	"      --force-vermagic    ignore which kernel a module was built for\n"
	"  -n, --dry-run           change nothing\n"
	"\n"
	"  -D, --show-depends      print every step of the load, loaded or not\n"
	"  -R, --resolve-alias     print the modules that a name stands for\n"
#if WITH_COMMANDS
	"      --json              with -D or -R, print JSON\n"
#endif
	"  -c, --show-config       print the configuration and all aliases\n"
	"  -l, --list              print the files of the modules that match patterns\n"
	"  -t, --type=DIR          with -l, only those below a directory DIR\n"
	"      --show-modversions  print the symbol versions that a file needs\n"
	"      --show-exports      print the symbols that a file exports\n"
	"\n"
	"  -C, --config=PATH       read this file or directory instead of modprobe.d\n"
	"  -d, --dirname=DIR       find modules below DIR\n"
	"      --root=DIR          take modules and configuration from DIR alone\n"
	"  -S, --set-version=REL   use this kernel release's modules\n"
	"  -q, --quiet             print no messages\n"
	"  -s, --syslog            send messages to syslog\n"
	"  -v, --verbose           print each step\n"
	"  -V, --version           show the version\n"
	"  -h, --help              show this help\n";

/* -k, -L and -x are for Linux 2.4; BusyBox takes them and does nothing. */
static const char short_options[] = "aj:rw:bifnDRclt:C:d:S:qsvVhkLx";

static const struct option long_options[] = {
	{ "all", no_argument, NULL, 'a' },
	{ "jobs", required_argument, NULL, 'j' },
	{ "remove", no_argument, NULL, 'r' },
	{ "remove-holders", no_argument, NULL, OPTION_REMOVE_HOLDERS },
	{ "remove-dependencies", no_argument, NULL, OPTION_REMOVE_HOLDERS },
	{ "wait", required_argument, NULL, 'w' },
	{ "use-blacklist", no_argument, NULL, 'b' },
	{ "ignore-install", no_argument, NULL, 'i' },
	{ "ignore-remove", no_argument, NULL, 'i' },
	{ "first-time", no_argument, NULL, OPTION_FIRST_TIME },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "force", no_argument, NULL, 'f' },
	{ "force-modversion", no_argument, NULL, OPTION_FORCE_MODVERSION },
	{ "force-vermagic", no_argument, NULL, OPTION_FORCE_VERMAGIC },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "show", no_argument, NULL, 'n' },
	{ "show-depends", no_argument, NULL, 'D' },
	{ "resolve-alias", no_argument, NULL, 'R' },
#if WITH_COMMANDS
	{ "json", no_argument, NULL, OPTION_JSON },
#endif
	{ "show-config", no_argument, NULL, 'c' },
	{ "showconfig", no_argument, NULL, 'c' },
	{ "list", no_argument, NULL, 'l' },
	{ "type", required_argument, NULL, 't' },
	{ "show-modversions", no_argument, NULL, OPTION_VERSIONS },
	{ "dump-modversions", no_argument, NULL, OPTION_VERSIONS },
	{ "show-exports", no_argument, NULL, OPTION_EXPORTS },
	{ "config", required_argument, NULL, 'C' },
	{ "dirname", required_argument, NULL, 'd' },
	{ "root", required_argument, NULL, OPTION_ROOT },
	{ "set-version", required_argument, NULL, 'S' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "syslog", no_argument, NULL, 's' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

/* Options that do nothing but set flags or choose a mode. */
static const struct {
	int option;
	unsigned flags;
	enum modprobe_mode mode;
} switches[] = {
	{ 'r', MODRIG_REMOVE, MODE_ACT },
	{ OPTION_REMOVE_HOLDERS, MODRIG_REMOVE_HOLDERS, MODE_ACT },
	{ 'b', MODRIG_USE_BLACKLIST, MODE_ACT },
	{ 'i', MODRIG_IGNORE_COMMANDS, MODE_ACT },
	{ OPTION_FIRST_TIME, MODRIG_FIRST_TIME, MODE_ACT },
	{ OPTION_STRICT, MODRIG_STRICT, MODE_ACT },
	{ 'f', MODRIG_FORCE_MODVERSIONS | MODRIG_FORCE_VERMAGIC | MODRIG_FORCE_DELETE, MODE_ACT },
	{ OPTION_FORCE_MODVERSION, MODRIG_FORCE_MODVERSIONS, MODE_ACT },
	{ OPTION_FORCE_VERMAGIC, MODRIG_FORCE_VERMAGIC, MODE_ACT },
	{ 'n', MODRIG_DRY_RUN, MODE_ACT },
	{ 'R', 0, MODE_RESOLVE },
	{ 'c', 0, MODE_CONFIG },
	{ 'l', 0, MODE_LIST },
	{ OPTION_VERSIONS, 0, MODE_VERSIONS },
	{ OPTION_EXPORTS, 0, MODE_EXPORTS },
};

/* Cuts @text at white space into @words, where either kind of quote groups. Returns the count. */
static int split_words(char *text, char **words)
{
	int count = 0;

	while (*(text += strspn(text, " \t\n"))) {
		char *end = words[count++] = text;

		for (char quote = '\0'; *text && (quote || !strchr(" \t\n", *text)); text++) {
			if (*text == quote)
				quote = '\0';
			else if (!quote && (*text == '"' || *text == '\''))
				quote = *text;
			else
				*end++ = *text;
		}
		text += *text != '\0';
		*end = '\0';
	}
	return count;
}

/* Adds a word that split_words() will give back whole; there is room. */
static void pass_on(struct modprobe_args *args, const char *word)
{
	char *end = args->for_commands + strlen(args->for_commands);
	bool plain = *word && !word[strcspn(word, " \t\n\"'")];

	end = stpcpy(end, end[-1] == '=' ? "" : " ");
	end = stpcpy(end, plain ? "" : "'");
	for (; *word; word++) {
		if (*word == '\'')
			end = stpcpy(end, "'\"'\"'");
		else
			*end++ = *word;
	}
	stpcpy(end, plain ? "" : "'");
}

static int apply_passed_on(struct modprobe_args *args, int option, bool is_inherited)
{
	size_t count = 0;

	if (!is_inherited)
		pass_on(args, (const char[]){ '-', (char)option, '\0' });
	if (option == 'C') {
		while (args->config[count])
			count++;
		args->config[count] = optarg;
		args->tree.config = args->config;
		if (!is_inherited)
			pass_on(args, optarg);
	}
	if (option == 'q')
		cli_set_quiet();
	if (option == 's')
		cli_set_syslog();
	args->verbose |= option == 'v';
	return MODPROBE_GO_ON;
}

static int apply(struct modprobe_args *args, int option, bool is_inherited)
{
	switch (option) {
	case 'C':
	case 'q':
	case 's':
	case 'v':
		return apply_passed_on(args, option, is_inherited);
	case 'j':
		return cli_jobs(optarg, &args->load.jobs) ? MODPROBE_GO_ON : EXIT_FAILURE;
	case 'w':
		return cli_number("-w", optarg, UINT_MAX, &args->load.wait_ms) ? MODPROBE_GO_ON
									       : EXIT_FAILURE;
	case 'V':
		return cli_version();
	case 'h':
		return cli_help(help);
	case '?':
		return EXIT_FAILURE;
	default:
		break;
	}
	args->all |= option == 'a';
	args->json |= option == OPTION_JSON;
	args->show_depends |= option == 'D';
	args->list_type = option == 't' ? optarg : args->list_type;
	args->tree.basedir = option == 'd' ? optarg : args->tree.basedir;
	args->tree.root = option == OPTION_ROOT ? optarg : args->tree.root;
	args->tree.release = option == 'S' ? optarg : args->tree.release;
	for (size_t i = 0; i < sizeof(switches) / sizeof(switches[0]); i++) {
		if (switches[i].option == option) {
			args->load.flags |= switches[i].flags;
			args->mode = switches[i].mode == MODE_ACT ? args->mode : switches[i].mode;
		}
	}
	return MODPROBE_GO_ON;
}

/* Sizes everything for the worst case, so that parsing itself cannot run out of memory. */
static bool allocate(struct modprobe_args *args, int argc, char **argv, const char *inherited)
{
	size_t bytes = strlen(inherited);
	size_t most_words = bytes / 2 + (size_t)argc + 2;

	for (int i = 0; i < argc; i++)
		bytes += strlen(argv[i]) + 2;
	args->inherited = strdup(inherited);
	args->words = calloc(most_words, sizeof(*args->words));
	args->config = calloc(most_words, sizeof(*args->config));
	args->for_commands = malloc(sizeof(VARIABLE "=") + 5 * bytes);
	return args->inherited && args->words && args->config && args->for_commands;
}

int modprobe_parse(int argc, char **argv, struct modprobe_args *args)
{
	const char *inherited = getenv(VARIABLE);
	int status = MODPROBE_GO_ON;

	inherited = inherited ? inherited : "";
	if (argc < 1 || !allocate(args, argc, argv, inherited))
		return cli_fail_memory();
	stpcpy(stpcpy(args->for_commands, VARIABLE "="), inherited);
	args->words[0] = argv[0];

	int first_own = 1 + split_words(args->inherited, args->words + 1);
	int count = first_own + argc - 1;
	/* The kernel says "--" before a name that anyone may have chosen, which is never a path. */
	bool allow_paths = true;

	for (int i = 1; i < argc; i++) {
		args->words[first_own + i - 1] = argv[i];
		allow_paths &= strcmp(argv[i], "--") != 0;
	}
	while (status == MODPROBE_GO_ON) {
		bool is_inherited = first_own > 1 && optind < first_own;
		int option = getopt_long(count, args->words, short_options, long_options, NULL);

		if (option == -1)
			break;
		status = apply(args, option, is_inherited);
	}
	args->operands = args->words + optind;
	args->load.size = sizeof(args->load);
	args->load.flags |= allow_paths ? MODRIG_ALLOW_PATHS : 0;
	args->load.environment = args->environment;
	args->environment[0] = args->for_commands[strlen(VARIABLE "=")] ? args->for_commands : NULL;
	return status;
}

void modprobe_release(struct modprobe_args *args)
{
	free(args->inherited);
	free(args->words);
	free(args->config);
	free(args->for_commands);
}
