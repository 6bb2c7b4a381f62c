/* modrig check: whether modules would load, without loading them. */
#include "modrig/certificates.h"
#include "modrig/command.h"

enum {
	OPTION_SYMVERS = COMMAND_OPTION_OWN,
	OPTION_CERT,
};

static const char help[] =
	"Usage: modrig check [OPTION...] MODULE|FILE...\n"
	"       modrig check [OPTION...] --all\n"
	"Say whether modules would load, and if not, why. Exits with 1 if a load would fail.\n\n"
	"  -a, --all                  check every module of the kernel\n"
	"      --symvers=FILE         take the kernel's exports from this Module.symvers\n"
	"      --cert=FILE            demand a signature by this certificate; may be repeated\n" COMMAND_JSON_HELP
		COMMAND_HELP;

static const struct option long_options[] = {
	{ "all", no_argument, NULL, 'a' },
	{ "symvers", required_argument, NULL, OPTION_SYMVERS },
	{ "cert", required_argument, NULL, OPTION_CERT },
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

static void print_json(const struct modrig_verdict *verdict)
{
	struct json json = { 0 };

	json_object(&json, NULL);
	json_bool(&json, "ok", verdict->ok);
	json_size(&json, "checked", verdict->checked);
	json_array(&json, "findings");
	for (size_t i = 0; i < verdict->findings.count; i++)
		json_finding(&json, verdict->findings.items[i]);
	json_array_end(&json);
	json_strings(&json, "unverified", verdict->unverified);
	json_object_end(&json);
}

static void print_text(const struct modrig_verdict *verdict)
{
	struct findings printer = { 0 };

	for (size_t i = 0; i < verdict->findings.count; i++)
		findings_print(&printer, verdict->findings.items[i]);
	for (size_t i = 0; i < verdict->unverified.count; i++)
		printf("not verified: %s\n", verdict->unverified.items[i]);
}

static int check(const struct command *command, const struct modrig_check_options *options,
		 const char *const *names)
{
	struct modrig_tree *tree = cli_open_tree(command->tree);
	const struct modrig_verdict *verdict = NULL;
	struct modrig_error err;

	if (tree && modrig_check(tree, names, options, &verdict, &err) < 0)
		cli_fail(&err);
	if (verdict)
		(command->json ? print_json : print_text)(verdict);

	int status = verdict && verdict->ok ? EXIT_SUCCESS : EXIT_FAILURE;

	modrig_free(verdict);
	modrig_tree_close(tree);
	return status;
}

static int parse_and_check(struct modrig_check_options *options, int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = "a" COMMAND_SHORT_OPTIONS,
				   .long_options = long_options };
	bool all = false;

	for (int option; (option = command_option(&command, argc, argv));) {
		if (option == 'a')
			all = true;
		else if (option == OPTION_SYMVERS)
			options->symvers = optarg;
		else if (!certificates_add(options, optarg))
			return EXIT_FAILURE;
	}
	if (command.finished)
		return command.status;
	if (all == (optind < argc))
		return command_misuse(argv[0], "give either modules and files, or --all");
	return check(&command, options, all ? NULL : cli_list(argv + optind));
}

int check_main(int argc, char **argv)
{
	struct modrig_check_options options = { .size = sizeof(options) };
	int status = parse_and_check(&options, argc, argv);

	certificates_release(&options);
	return status;
}
