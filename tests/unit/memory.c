#include "sys/memory.h"

#include "tests/unit/unit.h"

#define MIB(count) ((uint64_t)(count) << 20)

static const struct {
	const char *groups, *file, *limit;
	uint64_t want;
} rows[] = {
	{ "0::/a/b\n", "a/b/memory.max", "max\n", MIB(100) },
	{ "0::/a/b\n", "a/b/memory.max", "1048576\n", MIB(1) },
	{ "0::/a/b\n", "a/memory.max", "2097152\n", MIB(2) },
	{ "0::/\n", "memory.max", "3145728\n", MIB(3) },
	{ "0::/a\n", "other/memory.max", "1048576\n", MIB(100) },
	{ "5:cpu:/x\n4:memory:/a\n", "memory/a/memory.limit_in_bytes", "4194304\n", MIB(4) },
};

TEST_EACH(the_tightest_limit_counts, rows)
{
	write_file("kernel/proc/meminfo", "MemFree: 1024 kB\nMemAvailable:   102400 kB\n");
	write_file("kernel/proc/self/cgroup", rows[_i].groups);
	write_file(arena_join(test_arena, "kernel/sys/fs/cgroup/", rows[_i].file), rows[_i].limit);
	ck_assert_uint_eq(memory_available(), rows[_i].want);
}

TEST(there_is_an_answer_without_proc)
{
	write_file("kernel/no-proc", "");
	ck_assert_uint_gt(memory_available(), MIB(1));
}
