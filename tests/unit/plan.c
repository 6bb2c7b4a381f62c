/* Plans as data, and running them through the library's own interface. */
#include <stdlib.h>

#include "tests/unit/unit.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static struct modrig_tree *tree;
static const struct modrig_plan *plan;
static struct text events;

static void note_event(void *unused, const struct modrig_event *event)
{
	static const char *const kinds[] = { "start", "done", "missing", "refused", "failed" };

	(void)unused;
	text_printf(&events, "%s%s:%s%s", events.size ? " " : "", kinds[event->kind], event->name,
		    event->tolerated ? "?" : "");
}

static struct modrig_load_options options = { .size = sizeof(options), .event = note_event };

static void set_up(const char *config)
{
	modules_write(TEST_MODULES, "base.ko\nleft.ko needs:base\nright.ko needs:base\n"
				    "top.ko needs:left,right alias=thing parmtype=a:charp\n"
				    "early.ko\nlate.ko needs:early");
	assert_ok(modrig_depmod(test_tree(""), NULL, &test_error));
	tree = test_tree(config);
}

static const struct modrig_goal *first_goal(const char *const *names, unsigned flags)
{
	modrig_free(plan);
	options.flags = flags;
	assert_ok(modrig_plan_make(tree, names, &options, &plan, &test_error));
	return plan->requests[0]->count ? plan->requests[0]->goals[0] : NULL;
}

static int run(const char *const *names, unsigned flags)
{
	first_goal(names, flags);
	text_release(&events);
	return modrig_plan_run(tree, plan, &options, &test_error);
}

/* Optional steps are marked with "?". */
static const char *sequence_of(const struct modrig_goal *goal)
{
	struct text text = { 0 };

	for (size_t i = 0; i < goal->sequence.count; i++) {
		text_add_word(&text, " ", goal->sequence.items[i]->step->name);
		text_add(&text, goal->sequence.items[i]->required ? "" : "?");
	}
	return text_finish(&text, test_arena);
}

static const struct {
	const char *config, *name;
	unsigned flags;
	const char *sequence;
} sequences[] = {
	{ "softdep left pre: early post: late", "left", 0, "base early? left late?" },
	{ "softdep base post: late", "left", 0, "base early? late? left" },
	{ "softdep left pre: base left", "left", 0, "base left" },
	{ "softdep left pre: late\nmask early", "left", 0, "base left" },
	{ "softdep left pre: early", "left", MODRIG_IGNORE_COMMANDS, "base left" },
	{ "softdep l* pre: right", "left", 0, "base right? left" },
	{ "blacklist early\nalias x early", "x", 0, "" },
	{ "blacklist early\nalias x early", "x", MODRIG_NO_BLACKLIST, "early" },
	{ "blacklist early", "early", MODRIG_USE_BLACKLIST, "" },
	{ "alias early base", "early", MODRIG_EXACT_NAMES, "early" },
	{ "", "left", MODRIG_REMOVE, "left base?" },
	{ "remove left true", "left", MODRIG_REMOVE, "left" },
	{ "softdep base pre: early post: late", "base", MODRIG_REMOVE, "late? early? base early?" },
};

TEST_EACH(steps_come_in_order, sequences)
{
	set_up(sequences[_i].config);
	ck_assert_str_eq(sequence_of(first_goal(NAMES(sequences[_i].name), sequences[_i].flags)),
			 sequences[_i].sequence);
}

TEST(a_module_has_one_step_however_often_it_is_reached)
{
	set_up("");
	first_goal(NAMES("thing", "absent", "top", "left"), 0);
	ck_assert_uint_eq(plan->count, 4);
	ck_assert_uint_eq(plan->step_count, 4);
	ck_assert_int_eq(plan->requests[0]->match, MODRIG_MATCH_ALIAS);
	ck_assert_uint_eq(plan->requests[1]->count, 0);
	ck_assert_ptr_eq(plan->requests[0]->goals[0]->step, plan->requests[2]->goals[0]->step);
	ck_assert_str_eq(contents_of("kernel/calls"), "");
}

TEST(each_parameter_knows_where_it_came_from)
{
	set_up("\noptions thing a=1\n");
	write_file("kernel/proc/cmdline", "top.a=2\n");
	options.arguments = NAMES("a=3 4");

	const struct modrig_step *step = first_goal(NAMES("thing"), 0)->step;
	const struct modrig_setting *const *settings = step->settings.items;

	ck_assert_str_eq(step->parameters, "a=1 a=2 a=\"3 4\"");
	ck_assert_uint_eq(settings[0]->origin.line, 2);
	ck_assert_str_eq(settings[1]->origin.file, "kernel command line");
	ck_assert_ptr_null(settings[2]->origin.file);
	ck_assert_str_eq(step->links.items[0]->step->parameters, "");
}

TEST(a_problem_belongs_to_the_goal_and_does_not_fail_the_plan)
{
	set_up("mask base");
	assert_contains(first_goal(NAMES("top"), 0)->problem->message, "'base' is masked");

	const struct modrig_goal *goal = first_goal(NAMES("thing"), MODRIG_EXACT_NAMES);

	ck_assert_int_eq(goal->step->action, MODRIG_ACTION_NONE);
	ck_assert_int_eq(goal->problem->code, ENOENT);
}

TEST(events_tell_of_each_step_and_of_tolerated_failures)
{
	set_up("softdep left pre: early");
	write_file("kernel/script/early.load", "ENODEV");
	assert_ok(run(NAMES("left"), 0));
	ck_assert_str_eq(text_string(&events),
			 "start:base done:base start:early failed:early? start:left done:left");
	ck_assert_int_eq(modrig_state_of("left"), MODRIG_STATE_LIVE);
	ck_assert_int_eq(modrig_state_of("early"), MODRIG_STATE_ABSENT);
}

TEST(the_first_failure_is_the_result)
{
	set_up("");
	write_file("kernel/script/early.load", "ENODEV");
	assert_fails(run(NAMES("absent", "base"), 0), ENOENT, "absent");
	ck_assert_str_eq(text_string(&events), "missing:absent");
	assert_fails(run(NAMES("early", "absent", "late", "base"), MODRIG_KEEP_GOING), ENODEV,
		     "'early'");
	ck_assert_str_eq(
		text_string(&events),
		"start:early failed:early missing:absent refused:late start:base done:base");
}

TEST(a_softdep_that_failed_quietly_fails_aloud_when_it_is_requested)
{
	set_up("softdep base pre: early");
	write_file("kernel/script/early.load", "ENODEV");
	assert_fails(run(NAMES("base", "early"), MODRIG_KEEP_GOING), ENODEV, "'early'");
	assert_contains(text_string(&events), "done:base refused:early");
}

TEST(a_softdep_is_not_tried_without_its_dependency)
{
	set_up("softdep base pre: late");
	write_file("kernel/script/early.load", "ENODEV");
	assert_ok(run(NAMES("base"), 0));
	ck_assert_str_eq(contents_of("kernel/calls"), "finit early 0\nfinit base 0\n");
}

TEST(a_repeated_request_fails_once)
{
	set_up("");
	write_file("kernel/script/early.load", "ENODEV");
	assert_fails(run(NAMES("early", "early"), MODRIG_KEEP_GOING), ENODEV, "'early'");
	ck_assert_str_eq(text_string(&events), "start:early failed:early");
}

static int keep_command(void *data, const struct modrig_step *step, const char *command)
{
	*(const char **)data = arena_strdup(test_arena, command);
	return str_equal(step->name, "early") ? -EACCES : 0;
}

TEST(a_caller_may_run_the_commands)
{
	const char *command = NULL;

	set_up("install base touch ran\ninstall early true");
	options.run_command = keep_command;
	options.data = &command;
	assert_ok(run(NAMES("base"), 0));
	ck_assert_str_eq(command, "touch ran");
	ck_assert(!file_exists("ran"));
	assert_fails(run(NAMES("early"), 0), EACCES, "the install command 'true'");
}

TEST(parameters_stay_text_in_a_callers_own_shell)
{
	const char *command = NULL;

	set_up("install base printf '[%s]' $CMDLINE_OPTS \"${CMDLINE_OPTS}\" >words");
	options.run_command = keep_command;
	options.data = &command;
	options.arguments = NAMES("a=it's;$(id)", "b=* *");
	assert_ok(run(NAMES("base"), 0));
	ck_assert_int_eq(system(command), 0);
	ck_assert_str_eq(contents_of("words"), "[a=it's;$(id)][b=\"* *\"][a=it's;$(id) b=\"* *\"]");
}

TEST(a_command_gets_the_callers_variables)
{
	set_up("install base echo $EXTRA $MODPROBE_MODULE >ran");
	options.environment = NAMES("EXTRA=given");
	assert_ok(run(NAMES("base"), 0));
	ck_assert_str_eq(contents_of("ran"), "given base\n");
}

TEST(what_is_loaded_is_listed_with_its_holders)
{
	const struct modrig_loaded_list *list;

	set_up("");
	assert_ok(run(NAMES("top"), 0));
	assert_ok(modrig_loaded_find("base", &list, &test_error));
	ck_assert_uint_eq(list->count, 1);
	ck_assert_int_eq(list->items[0]->references, 2);
	ck_assert_uint_eq(list->items[0]->holders.count, 2);
	modrig_free(list);
	assert_fails(modrig_delete(tree, "base", NULL, &test_error), EAGAIN, "in use by");
	assert_ok(run(NAMES("base"), MODRIG_REMOVE | MODRIG_REMOVE_HOLDERS));
	ck_assert_str_eq(contents_of("kernel/loaded"), "");
}

TEST(states_come_from_sys_or_else_from_proc)
{
	write_file("kernel/sys/module/a/initstate", "coming\n");
	write_file("kernel/sys/module/b/initstate", "going\n");
	make_directory("kernel/sys/module/old");
	make_directory("kernel/sys/module/built_in");
	write_file("kernel/proc/modules", "old 1 0 - Loading 0x0 (P+)\n");
	ck_assert_int_eq(modrig_state_of("a"), MODRIG_STATE_COMING);
	ck_assert_int_eq(modrig_state_of("b"), MODRIG_STATE_GOING);
	ck_assert_int_eq(modrig_state_of("old"), MODRIG_STATE_COMING);
	ck_assert_int_eq(modrig_state_of("built_in"), MODRIG_STATE_ABSENT);
	ck_assert_int_eq(modrig_state_of("../module/a"), MODRIG_STATE_ABSENT);
}

TEST(a_renamed_file_that_is_loaded_under_its_true_name_is_no_failure)
{
	module_write(TEST_MODULES "/renamed.ko", "name=true_name");
	set_up("");
	assert_ok(run(NAMES("renamed"), 0));
	assert_ok(run(NAMES("renamed"), 0));
	ck_assert_str_eq(contents_of("kernel/calls"), "finit true_name 0\nfinit true_name 0\n");
}

#ifdef HAVE_XZ
TEST(a_module_in_several_streams_is_decoded_here_once_the_kernel_has_refused_it)
{
	struct text plain = { 0 };
	struct text file = { 0 };
	struct bytes rest = { 0 };

	module_make("m", "", &plain);
	bytes_slice(bytes_in(&plain), 100, plain.size - 100, &rest);
	compress_bytes(CODEC_XZ, (struct bytes){ (const uint8_t *)plain.data, 100 }, &file);
	compress_bytes(CODEC_XZ, rest, &file);
	write_bytes("m.ko.xz", bytes_in(&file));
	write_file("kernel/sys/module/compression", "xz\n");
	assert_ok(modrig_insert(test_tree(""), "m.ko.xz", NULL, &test_error));
	ck_assert_str_eq(contents_of("kernel/calls"), "finit ? 4\ninit m 0\n");
	text_release(&plain);
	text_release(&file);
}
#endif
