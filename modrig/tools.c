#include "modrig/tools.h"

#include <string.h>

const struct tool modrig_tools[] = {
#if WITH_DEPMOD
	{ "depmod", depmod_main },
#endif
#if WITH_INSMOD
	{ "insmod", insmod_main },
#endif
#if WITH_LSMOD
	{ "lsmod", lsmod_main },
#endif
#if WITH_MODINFO
	{ "modinfo", modinfo_main },
#endif
#if WITH_MODPROBE
	{ "modprobe", modprobe_main },
#endif
#if WITH_RMMOD
	{ "rmmod", rmmod_main },
#endif
	{ NULL, NULL },
};

const struct tool *tool_named(const char *path)
{
	const char *slash = strrchr(path, '/');

	for (const struct tool *tool = modrig_tools; tool->name; tool++) {
		if (strcmp(tool->name, slash ? slash + 1 : path) == 0)
			return tool;
	}
	return NULL;
}
