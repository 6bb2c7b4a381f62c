/* Loading and removing on seeded random trees, judged by the fake kernel. */
#include <stdlib.h>

#include "tests/unit/unit.h"

#define MODULES 12
#define SEEDS 20

static unsigned seed;

static int below(int limit)
{
	return rand_r(&seed) % limit;
}

static const char *name_of(int number)
{
	return arena_printf(test_arena, "m%d", number);
}

/* Each module may need earlier ones. Softdeps may lead anywhere, and so form loops. */
static struct modrig_tree *random_tree(bool with_softdeps)
{
	for (int i = 0; i < MODULES; i++) {
		struct text spec = { 0 };

		for (int other = 0; other < i; other++) {
			if (below(i + 1) < 2)
				text_printf(&spec, "import:m%d_api ", other);
		}
		while (with_softdeps && below(3) == 0) {
			text_printf(&spec, "\"softdep=%s ", below(2) ? "pre:" : "post:");
			text_printf(&spec, "m%d\" ", below(MODULES));
		}
		module_write(arena_join(test_arena, TEST_MODULES "/", name_of(i), ".ko"),
			     text_finish(&spec, test_arena));
	}
	assert_ok(modrig_depmod(test_tree(""), NULL, &test_error));
	return test_tree("");
}

static void act(struct modrig_tree *tree, const char *const *names, unsigned flags, unsigned jobs)
{
	struct modrig_load_options options = { .size = sizeof(options),
					       .flags = flags,
					       .jobs = jobs };
	const struct modrig_plan *plan;

	assert_ok(modrig_plan_make(tree, names, &options, &plan, &test_error));
	assert_ok(modrig_plan_run(tree, plan, &options, &test_error));
	modrig_free(plan);
}

static size_t lines_in(const char *path)
{
	size_t count = 0;

	for (const char *at = contents_of(path); *at; at++)
		count += *at == '\n';
	return count;
}

/* Loads three modules at random, which it leaves in @names. */
static struct modrig_tree *load_some(int round, bool with_softdeps, const char *names[4])
{
	seed = (unsigned)round;

	struct modrig_tree *tree = random_tree(with_softdeps);

	for (int i = 0; i < 3; i++)
		names[i] = name_of(below(MODULES));
	names[3] = NULL;
	act(tree, names, 0, round % 2 ? 4 : 1);
	for (int i = 0; i < 3; i++)
		ck_assert_int_eq(modrig_state_of(names[i]), MODRIG_STATE_LIVE);
	/* The kernel refused nothing, so each module came once and after all that it needs. */
	ck_assert_uint_eq(lines_in("kernel/calls"), lines_in("kernel/loaded"));
	return tree;
}

TEST_TIMES(removing_what_was_asked_for_leaves_nothing, SEEDS)
{
	const char *names[4];

	act(load_some(_i, false, names), names, MODRIG_REMOVE, 1);
	ck_assert_str_eq(contents_of("kernel/loaded"), "");
}

TEST_TIMES(any_module_can_be_removed_with_its_holders, SEEDS)
{
	const char *names[4];
	struct modrig_tree *tree = load_some(_i, true, names);

	for (int i = 0; i < MODULES; i++) {
		act(tree, (const char *const[]){ name_of(i), NULL },
		    MODRIG_REMOVE | MODRIG_REMOVE_HOLDERS, 1);
		ck_assert_int_eq(modrig_state_of(name_of(i)), MODRIG_STATE_ABSENT);
	}
}

TEST_TIMES(all_modules_can_be_removed_at_once_in_any_order, SEEDS)
{
	const char *names[MODULES + 1] = { 0 };
	struct modrig_tree *tree = load_some(_i, true, names);

	for (int i = 0; i < MODULES; i++) {
		int other = below(i + 1);

		names[i] = names[other];
		names[other] = name_of(i);
	}
	act(tree, names, MODRIG_REMOVE, 1);
	ck_assert_str_eq(contents_of("kernel/loaded"), "");
}
