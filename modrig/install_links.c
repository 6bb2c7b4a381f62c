/* modrig install-links: make the links through which this program is each classic tool. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "modrig/command.h"
#include "modrig/tools.h"

#define TEMPORARY_NAME ".modrig-link"

static const char help[] = "Usage: modrig install-links [-f] DIR\n"
			   "Make a link to this program in DIR for each tool that it holds.\n\n"
			   "  -f, --force  replace files as well as links\n"
			   "  -h, --help   show this help\n";

static int complain(const char *path)
{
	cli_message(CLI_ERROR, "%s: %s", path, strerror(errno));
	return EXIT_FAILURE;
}

/* Relative, so that links made in a staging directory hold on the target. Takes real paths. */
static void find_way(const char *directory, const char *program, char *way)
{
	size_t shared = 0;

	if (!directory[1])
		directory = "";
	for (size_t i = 0; program[i]; i++) {
		if (program[i] == '/' && (directory[i] == '/' || !directory[i]))
			shared = i;
		if (program[i] != directory[i])
			break;
	}
	for (const char *at = directory + shared; (at = strchr(at, '/')); at++)
		way = stpcpy(way, "../");
	stpcpy(way, program + shared + 1);
}

/* In the current directory. The name never goes missing, as the kernel may call it at any time. */
static int make_link(const char *way, const char *name, bool force)
{
	struct stat about;

	if (!force && lstat(name, &about) == 0 && !S_ISLNK(about.st_mode)) {
		cli_message(CLI_ERROR, "%s is there and is not a link; --force replaces it", name);
		return EXIT_FAILURE;
	}
	unlink(TEMPORARY_NAME);
	if (symlink(way, TEMPORARY_NAME) == 0 && rename(TEMPORARY_NAME, name) == 0)
		return EXIT_SUCCESS;
	complain(name);
	unlink(TEMPORARY_NAME);
	return EXIT_FAILURE;
}

static int make_links(const char *place, bool force)
{
	/* Unlike /proc/self/exe, this is there before anything is mounted. */
	const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(*-int-to-ptr) */
	char program[PATH_MAX];
	char directory[PATH_MAX];
	char way[3 * PATH_MAX];
	int status = EXIT_SUCCESS;

	if (!realpath(started_as, program))
		return complain("this program");
	if (!realpath(place, directory) || chdir(directory) < 0)
		return complain(place);
	find_way(directory, program, way);
	for (const struct tool *tool = modrig_tools; tool->name; tool++) {
		if (strcmp(way, tool->name) != 0)
			status |= make_link(way, tool->name, force);
	}
	return status;
}

int install_links_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "force", no_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	struct command command = { .help = help, .short_options = "fh", .long_options = options };
	bool force = false;

	while (command_option(&command, argc, argv))
		force = true;
	if (command.finished)
		return command.status;
	if (optind != argc - 1)
		return command_misuse(argv[0], "name one directory");
	return make_links(argv[optind], force);
}
