/* Contexts, references, lists and misuse; and a context that lives long. */
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

#include "tour.h"

static void count_errors(void *data, int priority, const char *file, int line, const char *function,
			 const char *format, va_list arguments)
{
	(void)line;
	(void)arguments;
	if (priority == LOG_ERR && file && function && format[strlen(format) - 1] == '\n')
		++*(int *)data;
}

static void show_settings(struct kmod_ctx *ctx)
{
	struct kmod_ctx *running = kmod_new(NULL, NULL);
	struct kmod_ctx *nowhere = kmod_new("/no/such/directory", NULL);

	SHOW_TEXT(kmod_get_dirname(ctx));
	SHOW_TEXT(kmod_get_dirname(running));
	SHOW_NUMBER(kmod_get_log_priority(running));
	kmod_set_log_priority(running, LOG_CRIT);
	SHOW_NUMBER(kmod_get_log_priority(running));
	SHOW_TEXT(kmod_get_userdata(running));
	kmod_set_userdata(running, "mine");
	SHOW_TEXT(kmod_get_userdata(running));
	SHOW_NUMBER(kmod_ref(running) == running);
	SHOW_NUMBER(kmod_unref(running) == running);
	SHOW_NUMBER(kmod_unref(running) == NULL);
	SHOW_NUMBER(kmod_load_resources(nowhere));
	kmod_unref(nowhere);
	for (unsigned state = 0; state < 5; state++)
		SHOW_TEXT(kmod_module_initstate_str(state));
}

static void show_references(struct kmod_ctx *ctx, const char *copy_of_fat)
{
	struct kmod_module *fat = first_match(ctx, "fat");
	struct kmod_module *other = NULL;
	struct kmod_module *third = NULL;

	SHOW_NUMBER(kmod_module_new_from_name(ctx, "fat.ko", &other));
	SHOW_NUMBER(other == fat && kmod_module_ref(fat) == fat);
	SHOW_NUMBER(kmod_module_unref(fat) == fat);
	SHOW_NUMBER(kmod_module_unref(other) == fat);
	SHOW_NUMBER(kmod_module_new_from_path(ctx, kmod_module_get_path(fat), &other));
	SHOW_NUMBER(kmod_module_new_from_path(ctx, copy_of_fat, &third));
	SHOW_NUMBER(kmod_module_unref(other) == fat);
	SHOW_NUMBER(kmod_module_unref(fat) == NULL);
	SHOW_NUMBER(kmod_module_new_from_path(ctx, copy_of_fat, &third));
	SHOW_TEXT(kmod_module_get_path(third));
	kmod_module_unref(third);
	SHOW_NUMBER(kmod_module_new_from_path(ctx, "no/such.ko", &third));
	SHOW_NUMBER(kmod_module_new_from_name(ctx, "no-such-module", &other));
	SHOW_TEXT(kmod_module_get_name(other));
	SHOW_TEXT(kmod_module_get_path(other));
	kmod_module_unref(other);
}

static void show_backwards(struct kmod_ctx *ctx)
{
	struct kmod_module *mod = first_match(ctx, "snd-hda-intel");
	struct kmod_list *list = kmod_module_get_dependencies(mod);
	struct kmod_list *entry;

	kmod_list_foreach_reverse(entry, list) {
		struct kmod_module *needed = kmod_module_get_module(entry);

		SHOW_TEXT(kmod_module_get_name(needed));
		kmod_module_unref(needed);
	}
	SHOW_NUMBER(kmod_module_new_from_lookup(ctx, "fat", &list));
	kmod_module_unref_list(list);
	kmod_module_unref(mod);
}

static void show_misuse(struct kmod_ctx *ctx)
{
	struct kmod_list *list = NULL;
	struct kmod_module *mod = NULL;

	SHOW_NUMBER(!kmod_ref(NULL) && !kmod_unref(NULL) && !kmod_get_userdata(NULL));
	SHOW_NUMBER(!kmod_module_ref(NULL) && !kmod_module_unref(NULL));
	SHOW_NUMBER(!kmod_list_last(NULL) && !kmod_list_next(NULL, NULL));
	SHOW_NUMBER(!kmod_module_get_module(NULL) && !kmod_module_get_dependencies(NULL));
	SHOW_NUMBER(!kmod_module_get_name(NULL) && !kmod_module_get_path(NULL));
	SHOW_NUMBER(!kmod_module_get_options(NULL) && !kmod_module_get_install_commands(NULL));
	SHOW_NUMBER(!kmod_module_get_holders(NULL) && !kmod_module_get_sections(NULL));
	SHOW_NUMBER(!kmod_config_get_aliases(NULL) && !kmod_config_iter_next(NULL));
	SHOW_NUMBER(kmod_get_log_priority(NULL));
	SHOW_NUMBER(kmod_load_resources(NULL));
	SHOW_NUMBER(kmod_validate_resources(NULL));
	SHOW_NUMBER(kmod_dump_index(NULL, KMOD_INDEX_MODULES_DEP, STDOUT_FILENO));
	SHOW_NUMBER(kmod_dump_index(ctx, 99, STDOUT_FILENO));
	SHOW_NUMBER(kmod_module_unref_list(NULL));
	SHOW_NUMBER(kmod_module_new_from_lookup(ctx, NULL, &list));
	SHOW_NUMBER(kmod_module_new_from_lookup(ctx, "fat", NULL));
	SHOW_NUMBER(kmod_module_new_from_name(ctx, NULL, &mod));
	SHOW_NUMBER(kmod_module_new_from_name_lookup(ctx, NULL, &mod));
	SHOW_NUMBER(kmod_module_new_from_path(ctx, NULL, &mod));
	SHOW_NUMBER(kmod_module_new_from_loaded(NULL, &list));
	SHOW_NUMBER(kmod_module_apply_filter(ctx, KMOD_FILTER_BUILTIN, NULL, NULL));
	SHOW_NUMBER(kmod_module_get_info(NULL, &list));
	SHOW_NUMBER(kmod_module_get_symbols(NULL, &list));
	SHOW_NUMBER(kmod_module_get_softdeps(NULL, &list, &list));
	SHOW_NUMBER(kmod_module_get_initstate(NULL));
	SHOW_NUMBER(kmod_module_get_refcnt(NULL));
	SHOW_NUMBER(kmod_module_get_size(NULL));
	SHOW_NUMBER(kmod_module_section_get_address(NULL));
	SHOW_NUMBER(kmod_module_dependency_symbol_get_bind(NULL));
	SHOW_NUMBER(kmod_module_insert_module(NULL, 0, NULL));
	SHOW_NUMBER(kmod_module_remove_module(NULL, 0));
	SHOW_NUMBER(kmod_module_probe_insert_module(NULL, 0, NULL, NULL, NULL, NULL));
}

static void show_logging(const char *directory)
{
	const char *const no_configuration[] = { NULL };
	struct kmod_ctx *ctx = kmod_new(directory, no_configuration);
	struct kmod_module *mod = NULL;
	int errors = 0;

	kmod_set_log_fn(ctx, count_errors, &errors);
	kmod_module_new_from_name(ctx, "no_such_module", &mod);
	/* A module keeps its context. */
	kmod_unref(ctx);
	SHOW_NUMBER(kmod_module_probe_insert_module(mod, 0, NULL, NULL, NULL, NULL));
	SHOW_NUMBER(errors > 0);
	kmod_module_unref(mod);
}

void tour_basics(struct kmod_ctx *ctx, char **arguments)
{
	show_settings(ctx);
	show_references(ctx, arguments[0]);
	show_backwards(ctx);
	show_misuse(ctx);
	show_logging(kmod_get_dirname(ctx));
}

static void show_lookup(struct kmod_ctx *ctx, const char *title, const char *name)
{
	struct kmod_list *list = NULL;

	kmod_module_new_from_lookup(ctx, name, &list);
	show_modules(title, list);
}

static void look_up_in_child(struct kmod_ctx *ctx, const char *name)
{
	int status = -1;

	fflush(stdout);

	pid_t child = fork();

	if (child == 0) {
		/* As a daemon does; the numbers are then used for other files. */
		for (int fd = STDERR_FILENO + 1; fd < 64; fd++)
			dup2(STDIN_FILENO, fd);
		show_lookup(ctx, "in a child", name);
		fflush(stdout);
		_exit(EXIT_SUCCESS);
	}
	waitpid(child, &status, 0);
	SHOW_NUMBER(status);
}

/* The arguments: an alias, and commands that drop it, bring it back, and add a rule. */
void tour_daemon(struct kmod_ctx *ctx, char **arguments)
{
	struct kmod_config_iter *rules = kmod_config_get_aliases(ctx);
	const char *alias = arguments[0];

	SHOW_NUMBER(kmod_validate_resources(ctx));
	look_up_in_child(ctx, alias);
	SHOW_NUMBER(system(arguments[1]));
	SHOW_NUMBER(kmod_validate_resources(ctx) != KMOD_RESOURCES_OK);
	show_lookup(ctx, "still loaded", alias);
	kmod_unload_resources(ctx);
	SHOW_NUMBER(kmod_load_resources(ctx));
	show_lookup(ctx, "loaded again", alias);
	kmod_unload_resources(ctx);
	show_lookup(ctx, "unloaded", alias);
	SHOW_NUMBER(system(arguments[2]));
	show_lookup(ctx, "unloaded, after depmod", alias);
	look_up_in_child(ctx, alias);
	SHOW_NUMBER(system(arguments[3]));
	SHOW_NUMBER(kmod_validate_resources(ctx));
	SHOW_NUMBER(kmod_config_iter_next(rules));
	SHOW_TEXT(kmod_config_iter_get_value(rules));
	kmod_config_iter_free_iter(rules);
}
