/* Every front-end on the fake kernel, chosen by the program's name or else its first argument. */
#include "base/str.h"
#include "cli/cli.h"
#include "tests/support/support.h"

static const struct {
	const char *name;
	cli_tool_fn main;
} tools[] = {
	{ "depmod", depmod_main }, { "insmod", insmod_main },   { "kmod", modrig_main },
	{ "lsmod", lsmod_main },   { "modinfo", modinfo_main }, { "modprobe", modprobe_main },
	{ "modrig", modrig_main }, { "rmmod", rmmod_main },
};

int main(int argc, char **argv)
{
	for (int first = 0; first < argc && first < 2; first++) {
		for (size_t i = 0; i < COUNT_OF(tools); i++) {
			if (str_equal(path_base(argv[first]), tools[i].name))
				return cli_run(tools[i].name, tools[i].main, argc - first,
					       argv + first);
		}
	}
	die("usage: tools TOOL [ARGUMENT...]");
}
