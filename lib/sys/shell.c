#include "sys/shell.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_replaced(const char *variable, const struct list *variables)
{
	size_t length = strcspn(variable, "=") + 1;

	LIST_EACH(const char *, replacement, variables) {
		if (strncmp(variable, replacement, length) == 0)
			return true;
	}
	return false;
}

int shell_run(const char *command, const struct list *variables, struct arena *arena,
	      struct modrig_error *err)
{
	char shell[] = "/bin/sh";
	char option[] = "-c";
	char *arguments[] = { shell, option, arena_strdup(arena, command), NULL };
	struct list environment = { 0 };
	pid_t child;
	int ending;

	for (char **variable = environ; variable && *variable; variable++) {
		if (!is_replaced(*variable, variables))
			list_add(arena, &environment, *variable);
	}
	LIST_EACH(const char *, variable, variables)
		list_add(arena, &environment, variable);
	if (arena->failed)
		return fail_memory(err);

	int code = posix_spawn(&child, shell, NULL, NULL, arguments, (char **)environment.items);

	if (code)
		return fail(err, code, "could not be run: %s: %s", shell, strerror(code));
	while (waitpid(child, &ending, 0) < 0) {
		if (errno != EINTR)
			return fail_errno(err, "could not be waited for");
	}
	if (WIFSIGNALED(ending))
		return fail(err, EINVAL, "was killed by signal %d", WTERMSIG(ending));
	if (WEXITSTATUS(ending))
		return fail(err, EINVAL, "exited with status %d", WEXITSTATUS(ending));
	return 0;
}
