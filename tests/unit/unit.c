#include "tests/unit/unit.h"

#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_SECONDS 120 /* Only for a hang: emulators and sanitizers are slow. */

static SRunner *runner;
static char *scratch;

static struct arena arena;
static struct text findings;
static struct modrig_tree *tree;
struct arena *const test_arena = &arena;
struct modrig_error test_error;

static void set_up(void)
{
	char *directory = arena_join(&arena, scratch, "/XXXXXX");

	if (!mkdtemp(directory) || chdir(directory) < 0)
		die("%s: %s", directory, strerror(errno));
	make_directory("kernel");
	setenv(FAKE_KERNEL_VARIABLE, arena_join(&arena, directory, "/kernel"), 1);
}

static void tear_down(void)
{
	modrig_tree_close(tree);
	tree = NULL;
	text_release(&findings);
	arena_release(&arena);
}

/* A file's tests register one after another. */
TCase *unit_case(const char *file)
{
	static struct arena names;
	static const char *last_file;
	static TCase *last_case;

	if (last_file && str_equal(file, last_file))
		return last_case;

	const char *name = arena_copy(&names, path_base(file), strcspn(path_base(file), "."));
	Suite *suite = suite_create(name);

	last_file = file;
	last_case = tcase_create(name);
	tcase_add_checked_fixture(last_case, set_up, tear_down);
	tcase_set_timeout(last_case, TIMEOUT_SECONDS);
	suite_add_tcase(suite, last_case);
	if (!runner)
		runner = srunner_create(NULL);
	srunner_add_suite(runner, suite);
	return last_case;
}

const char *contents_of(const char *path)
{
	const char *contents = read_file(&arena, path, NULL);

	return contents ? contents : "";
}

void test_report(void *unused, const struct modrig_finding *finding)
{
	(void)unused;
	text_printf(&findings, "%s: ", finding->kind);
	if (finding->origin.file)
		text_printf(&findings, "%s:%u: ", path_base(finding->origin.file),
			    finding->origin.line);
	text_printf(&findings, "%s\n", finding->message);
}

const char *test_findings(void)
{
	return text_string(&findings);
}

struct modrig_tree *test_tree(const char *config)
{
	static const char *const directories[] = { TEST_CONFIG, NULL };
	struct modrig_tree_options options = { .size = sizeof(options),
					       .basedir = "root",
					       .config = directories,
					       .report = test_report };

	write_file(TEST_CONFIG "/test.conf", config);
	modrig_tree_close(tree);
	tree = NULL;
	assert_ok(modrig_tree_open(&options, &tree, &test_error));
	return tree;
}

/* Prints TAP. CK_RUN_SUITE=NAME runs one file's tests. */
int main(void)
{
	static struct arena own;
	const char *temporary = getenv("TMPDIR");

	scratch = arena_join(&own, temporary ? temporary : "/tmp", "/modrig-unit.XXXXXX");
	if (!mkdtemp(scratch))
		die("%s: %s", scratch, strerror(errno));
	srunner_set_tap(runner, "-");
	srunner_run_all(runner, CK_SILENT);

	int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	remove_tree(scratch);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
