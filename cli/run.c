/* The start and end of every tool, and the options that they have in common. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

/* The kmod release whose behaviour we match; scripts compare the third word of -V against it. */
#define KMOD_LEVEL "34"

/* The kernel starts modprobe with nothing open, and a file must not take a standard place. */
static void plug_standard_descriptors(void)
{
	struct pollfd standard[] = { { .fd = STDIN_FILENO },
				     { .fd = STDOUT_FILENO },
				     { .fd = STDERR_FILENO } };

	if (poll(standard, 3, 0) <= 0)
		return;
	for (size_t i = 0; i < 3; i++) {
		/* "/" is there even when /dev is not, and writing to it fails as it should. */
		if (standard[i].revents & POLLNVAL)
			open("/", O_RDONLY | O_CLOEXEC);
	}
	if (standard[STDERR_FILENO].revents & POLLNVAL)
		cli_set_syslog();
}

int cli_run(const char *name, cli_tool_fn tool, int argc, char **argv)
{
	plug_standard_descriptors();
	cli_set_name(name);

	int status = tool(argc, argv);

	errno = 0;
	if (fflush(stdout) != 0 || ferror(stdout)) {
		cli_message(CLI_ERROR, "cannot write to standard output: %s",
			    strerror(errno ? errno : EIO));
		return EXIT_FAILURE;
	}
	return status;
}

struct modrig_tree *cli_open_tree(struct modrig_tree_options options)
{
	struct modrig_tree *tree = NULL;
	struct modrig_error err;

	options.size = sizeof(options);
	if (!options.report && !cli_is_quiet())
		options.report = cli_report;
	if (modrig_tree_open(&options, &tree, &err) < 0)
		cli_fail(&err);
	return tree;
}

bool cli_number(const char *option, const char *text, unsigned most, unsigned *out)
{
	char *end;
	unsigned long long number = strtoull(text, &end, strpbrk(text, "xX") ? 16 : 10);

	if (text[0] < '0' || text[0] > '9' || *end || number > most) {
		cli_message(CLI_ERROR, "%s needs a number from 0 to %u, not '%s'", option, most,
			    text);
		return false;
	}
	*out = (unsigned)number;
	return true;
}

int cli_version(void)
{
	printf("kmod version " KMOD_LEVEL " compatible: modrig %s\n%s\n", modrig_version(),
	       modrig_features());
	return EXIT_SUCCESS;
}

int cli_help(const char *text)
{
	fputs(text, stdout);
	return EXIT_SUCCESS;
}
