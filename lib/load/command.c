/* Install and remove commands, whose parameters must reach them as text and never as code. */
#include <ctype.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/str.h"
#include "base/text.h"
#include "load/actor.h"
#include "sys/shell.h"

#define OPTIONS_VARIABLE "CMDLINE_OPTS"
#define WORD_VARIABLE "MODRIG_OPTION_%zu"
#define DEPTH_VARIABLE "MODRIG_COMMAND_DEPTH"

/* What follows a use of the variable at @at, or NULL. */
static const char *after_variable(const char *at)
{
	const char *rest = str_after(at, "$" OPTIONS_VARIABLE);

	if (rest && !isalnum((unsigned char)*rest) && *rest != '_')
		return rest;
	return str_after(at, "${" OPTIONS_VARIABLE "}");
}

/*
 * The shell gets the parameters as variables, so it never parses them. A use outside quotes
 * would still be split and globbed, so that becomes one quoted variable for each parameter.
 */
static const char *protect_parameters(const struct modrig_step *step, struct arena *arena)
{
	struct text command = { 0 };
	char quote = '\0';

	for (const char *at = step->command; *at;) {
		const char *rest = quote ? NULL : after_variable(at);

		for (size_t i = 0; rest && i < step->settings.count; i++)
			text_printf(&command, "%s\"${" WORD_VARIABLE "}\"", i ? " " : "", i);
		if (rest) {
			at = rest;
			continue;
		}
		if (*at == '\\' && at[1] && quote != '\'')
			text_add_char(&command, *at++);
		else if (*at == quote)
			quote = '\0';
		else if (!quote && (*at == '\'' || *at == '"'))
			quote = *at;
		text_add_char(&command, *at++);
	}
	return text_finish(&command, arena);
}

static int run_in_shell(const struct actor *actor, const struct modrig_step *step,
			struct arena *arena, struct modrig_error *err)
{
	const char *outer = getenv(DEPTH_VARIABLE);
	unsigned long depth = outer ? strtoul(outer, NULL, 10) : 0;
	const char *command =
		arena_join(arena, actor_has(actor, MODRIG_COMMANDS_TO_STDERR) ? "exec >&2; " : "",
			   protect_parameters(step, arena));
	struct list variables = { 0 };

	if (depth >= LIMIT_COMMAND_DEPTH)
		return fail(err, ELOOP, "keeps running itself; it may lack --ignore-install");
	list_add(arena, &variables, arena_printf(arena, DEPTH_VARIABLE "=%lu", depth + 1));
	list_add(arena, &variables, arena_join(arena, "MODPROBE_MODULE=", step->name));
	list_add(arena, &variables, arena_join(arena, OPTIONS_VARIABLE "=", step->parameters));
	for (size_t i = 0; i < step->settings.count; i++)
		list_add(
			arena, &variables,
			arena_printf(arena, WORD_VARIABLE "=%s", i, step->settings.items[i]->text));
	for (const char *const *extra = actor->options.environment; extra && *extra; extra++)
		list_add(arena, &variables, *extra);
	return command ? shell_run(command, &variables, arena, err) : fail_memory(err);
}

/* A caller's own shell has none of our variables, so the command sets them itself. */
static int run_by_caller(const struct actor *actor, const struct modrig_step *step,
			 struct arena *arena, struct modrig_error *err)
{
	bool uses_parameters = strstr(step->command, OPTIONS_VARIABLE);
	struct text script = { 0 };

	for (size_t i = 0; uses_parameters && i <= step->settings.count; i++) {
		bool is_whole = i == step->settings.count;
		const char *value = is_whole ? step->parameters : step->settings.items[i]->text;

		if (is_whole)
			text_add(&script, "export " OPTIONS_VARIABLE "='");
		else
			text_printf(&script, WORD_VARIABLE "='", i);
		for (; *value; value++)
			text_add_bytes(&script, *value == '\'' ? "'\\''" : value,
				       *value == '\'' ? 4 : 1);
		text_add(&script, "'; ");
	}

	const char *command =
		arena_join(arena, text_finish(&script, arena), protect_parameters(step, arena));

	if (!command)
		return fail_memory(err);

	int status = actor->options.run_command(actor->options.data, step, command);

	return status < 0 ? fail_system(err, -status, "failed") : 0;
}

int actor_run_command(const struct actor *actor, const struct modrig_step *step,
		      struct modrig_error *err)
{
	struct arena arena = { 0 };
	int status = (actor->options.run_command ? run_by_caller : run_in_shell)(actor, step,
										 &arena, err);

	arena_release(&arena);
	if (status < 0)
		error_set(err, -status, "the %s command '%.700s' %s",
			  step->action == MODRIG_ACTION_REMOVE ? "remove" : "install",
			  step->command, err->message);
	return status;
}
