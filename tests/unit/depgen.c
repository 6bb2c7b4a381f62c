/* Dependency graphs too large or too many to be worth files, and the library call's callbacks. */
#include "depgen/depgen.h"

#include <stdlib.h>

#include "base/limits.h"
#include "tests/support/module.h"
#include "tests/unit/unit.h"

static struct depgen run;

static void start_graph(uint32_t count, size_t most_needs)
{
	make_directory(TEST_MODULES);
	assert_ok(depgen_open(&run, test_tree(""), NULL, &test_error));
	for (uint32_t i = 0; i < count; i++) {
		struct depgen_module *module = arena_new(&run.arena, struct depgen_module);

		module->name = module->path = arena_printf(&run.arena, "m%u", i);
		module->index = i;
		module->needs = arena_array(&run.arena, most_needs, sizeof(*module->needs));
		list_add(&run.arena, &run.modules, module);
	}
}

static struct depgen_module *module_at(size_t index)
{
	return run.modules.items[index];
}

static void add_need(uint32_t user, uint32_t needed)
{
	module_at(user)->needs[module_at(user)->need_count++].module = module_at(needed);
}

static void start_chain(uint32_t length)
{
	start_graph(length, 1);
	for (uint32_t i = 1; i < length; i++)
		add_need(i, i - 1);
}

TEST(a_chain_at_the_limit_is_ordered)
{
	start_chain(LIMIT_DEPENDENCY_DEPTH);
	assert_ok(depgen_order(&run, &test_error));
	ck_assert_str_eq(module_at(3)->line, "m3: m2 m1 m0");
	depgen_close(&run);
}

static const uint32_t too_deep[] = { LIMIT_DEPENDENCY_DEPTH + 1, 100000 };

TEST_EACH(a_longer_chain_is_refused, too_deep)
{
	start_chain(too_deep[_i]);
	assert_fails(depgen_order(&run, &test_error), E2BIG, "longer than the limit of 1000");
	depgen_close(&run);
}

TEST(a_huge_cycle_is_counted_and_abridged)
{
	start_chain(100000);
	add_need(0, 99999);
	assert_fails(depgen_order(&run, &test_error), ELOOP, "Found 100000 modules");
	assert_contains(test_findings(), "Cycle detected: m0 -> m99999 -> m99998 -> ");
	assert_contains(test_findings(), " -> ... -> m0\n");
	depgen_close(&run);
}

TEST(interlocking_cycles_are_one_group)
{
	start_graph(300, 300);
	for (uint32_t user = 0; user < 300; user++) {
		for (uint32_t needed = 0; needed < 300; needed++) {
			if (user != needed)
				add_need(user, needed);
		}
	}
	assert_fails(depgen_order(&run, &test_error), ELOOP, "Found 300 modules");
	ck_assert_str_eq(test_findings(), "cycle: Cycle detected: m0 -> m1 -> m0\n");
	depgen_close(&run);
}

#define SMALL 9

/* Random graphs against Warshall's algorithm: who is in a cycle, or else what each needs. */
TEST_TIMES(closures_and_cycles_match_brute_force, 40)
{
	bool reaches[SMALL][SMALL] = { 0 };
	unsigned seed = (unsigned)_i;
	size_t in_cycles = 0;

	start_graph(SMALL, SMALL);
	for (uint32_t pair = 0; pair < SMALL * SMALL; pair++) {
		uint32_t a = pair / SMALL;
		uint32_t b = pair % SMALL;

		reaches[a][b] = a != b && rand_r(&seed) % (a < b ? 4 : 16) == 0;
		if (reaches[a][b])
			add_need(a, b);
	}
	for (size_t step = 0; step < (size_t)SMALL * SMALL * SMALL; step++) {
		size_t via = step / SMALL / SMALL;
		size_t a = step / SMALL % SMALL;

		reaches[a][step % SMALL] |= reaches[a][via] && reaches[via][step % SMALL];
	}
	for (size_t a = 0; a < SMALL; a++)
		in_cycles += reaches[a][a];
	if (in_cycles)
		assert_fails(depgen_order(&run, &test_error), ELOOP,
			     arena_printf(test_arena, "Found %zu modules", in_cycles));
	else
		assert_ok(depgen_order(&run, &test_error));
	for (size_t pair = 0; !in_cycles && pair < (size_t)SMALL * SMALL; pair++) {
		const char *word = arena_printf(test_arena, " m%zu", pair % SMALL);

		ck_assert_int_eq(strstr(module_at(pair / SMALL)->line, word) != NULL,
				 reaches[pair / SMALL][pair % SMALL]);
	}
	depgen_close(&run);
}

static void note_progress(void *data, uint64_t done, uint64_t total)
{
	text_printf(data, "%u/%u ", (unsigned)done, (unsigned)total);
}

TEST(progress_runs_from_nothing_to_all)
{
	struct text steps = { 0 };
	struct modrig_depmod_options options = { .size = sizeof(options),
						 .config = (const char *const[]){ NULL },
						 .threads = 1,
						 .progress = note_progress,
						 .data = &steps };

	modules_write(TEST_MODULES, "a.ko\nb.ko needs:a\nc.ko");
	assert_ok(modrig_depmod(test_tree(""), &options, &test_error));
	ck_assert_str_eq(text_finish(&steps, test_arena), "0/3 1/3 2/3 3/3 ");
	ck_assert_str_eq(contents_of(TEST_MODULES "/modules.dep"), "a.ko:\nb.ko: a.ko\nc.ko:\n");
}
