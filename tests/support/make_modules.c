/* make-modules DIRECTORY: writes the modules that standard input describes; see module.h. */
#include <unistd.h>

#include "base/limits.h"
#include "sys/file.h"
#include "tests/support/module.h"

int main(int argc, char **argv)
{
	struct arena arena = { 0 };
	char *lines;

	if (argc != 2 ||
	    file_read_fd(STDIN_FILENO, "specs", LIMIT_TEXT_BYTES, &arena, &lines, NULL, NULL) < 0)
		die("usage: make-modules DIRECTORY <SPECS");
	modules_write(argv[1], lines);
	arena_release(&arena);
	return 0;
}
