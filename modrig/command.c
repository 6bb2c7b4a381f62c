#include "modrig/command.h"

int command_option(struct command *command, int argc, char **argv)
{
	while (!command->finished) {
		int option = getopt_long(argc, argv, command->short_options, command->long_options,
					 NULL);

		switch (option) {
		case -1:
			return 0;
		case COMMAND_OPTION_ROOT:
			command->tree.root = optarg;
			break;
		case 'k':
			command->tree.release = optarg;
			break;
		case COMMAND_OPTION_JSON:
			command->json = true;
			break;
		case 'h':
		case '?':
			command->status = option == 'h' ? cli_help(command->help) : EXIT_FAILURE;
			command->finished = true;
			break;
		default:
			return option;
		}
	}
	return 0;
}

int command_misuse(const char *subcommand, const char *complaint)
{
	cli_message(CLI_ERROR, "%s; see 'modrig %s --help'", complaint, subcommand);
	return EXIT_FAILURE;
}

void command_print_styled(const char *style, const char *text)
{
	static int colour = -1;

	if (colour < 0)
		colour = cli_use_colour(stdout);
	if (colour)
		printf("\033[%sm", style);
	cli_print_inline(text);
	if (colour)
		fputs("\033[0m", stdout);
}

static void print_place(const struct modrig_finding *finding)
{
	const char *place = finding->origin.file ? finding->origin.file : finding->module;

	if (!place)
		return;
	command_print_styled("1", place);
	if (finding->origin.file && finding->origin.line)
		printf(":%u", finding->origin.line);
	fputs(": ", stdout);
}

void findings_print(void *data, const struct modrig_finding *finding)
{
	static const char *const styles[] = { "31", "33", "36" };
	struct findings *findings = data;

	findings->count[finding->level]++;
	if (findings->json) {
		json_finding(findings->json, finding);
		return;
	}
	print_place(finding);
	command_print_styled(styles[finding->level], cli_level_name(finding->level));
	fputs(": ", stdout);
	cli_print_inline(finding->message);
	if (finding->advice) {
		fputs("\n    ", stdout);
		cli_print_inline(finding->advice);
	}
	putchar('\n');
}
