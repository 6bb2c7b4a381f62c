#include "sys/memory.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "base/str.h"
#include "sys/running.h"

#define UNLIMITED UINT64_MAX

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t system_memory(struct arena *arena)
{
	static const char label[] = "MemAvailable:";
	struct sysinfo about;
	char *text;

	if (running_read("/proc/meminfo", arena, &text, NULL) == 0 && (text = strstr(text, label)))
		return strtoull(text + strlen(label), NULL, 10) << 10;
	return sysinfo(&about) == 0 ? ((uint64_t)about.freeram + about.bufferram) * about.mem_unit
				    : UNLIMITED;
}

/* The lowest limit on @group and those above it. Usage is left out: most of it is page cache. */
static uint64_t group_limit(struct arena *arena, const char *mount, char *group, const char *file)
{
	uint64_t limit = UNLIMITED;

	for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
		char *text;

		*end = '\0';

		const char *path = arena_join(arena, mount, group, "/", file);

		if (path && running_read(path, arena, &text, NULL) == 0 && *text >= '0' &&
		    *text <= '9')
			limit = least(limit, strtoull(text, NULL, 10));
	}
	return limit;
}

static uint64_t cgroup_memory(struct arena *arena)
{
	uint64_t limit = UNLIMITED;
	char *lines = NULL;

	running_read("/proc/self/cgroup", arena, &lines, NULL);
	for (char *line; (line = strsep(&lines, "\n"));) {
		char *version_1 = strstr(line, ":memory:");

		if (str_after(line, "0::"))
			limit = least(limit, group_limit(arena, "/sys/fs/cgroup",
							 line + strlen("0::"), "memory.max"));
		else if (version_1)
			limit = least(limit, group_limit(arena, "/sys/fs/cgroup/memory",
							 version_1 + strlen(":memory:"),
							 "memory.limit_in_bytes"));
	}
	return limit;
}

uint64_t memory_available(void)
{
	struct arena arena = { 0 };
	struct rlimit address_space;
	uint64_t available = least(system_memory(&arena), cgroup_memory(&arena));

	if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY)
		available = least(available, address_space.rlim_cur);
	arena_release(&arena);
	return least(available, SIZE_MAX / 2);
}
