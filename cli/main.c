/* The entry point of one stand-alone tool, which the build names in TOOL. */
#include "cli/cli.h"

#ifndef TOOL
#define TOOL modrig
#endif

#define RUN_NAMED(tool, argc, argv) cli_run(#tool, tool##_main, argc, argv)
#define RUN(tool, argc, argv) RUN_NAMED(tool, argc, argv)

int main(int argc, char **argv)
{
	return RUN(TOOL, argc, argv);
}
