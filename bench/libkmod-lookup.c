/*
 * libkmod-lookup DIRECTORY NAMES: look up each line of the file NAMES as udev does, in that module
 * directory and with no configuration, and print the modules found. It runs on any libkmod.so.2.
 */
#include <libkmod.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int look_up(struct kmod_ctx *context, const char *name)
{
	struct kmod_list *found = NULL;
	struct kmod_list *entry;
	int status = kmod_module_new_from_lookup(context, name, &found);

	fputs(name, stdout);
	kmod_list_foreach(entry, found) {
		struct kmod_module *module = kmod_module_get_module(entry);

		putchar('\t');
		fputs(kmod_module_get_name(module), stdout);
		kmod_module_unref(module);
	}
	putchar('\n');
	kmod_module_unref_list(found);
	return status;
}

static int fail(const char *what, int status)
{
	fprintf(stderr, "libkmod-lookup: %s: %s\n", what, strerror(-status));
	return EXIT_FAILURE;
}

static int look_up_lines(struct kmod_ctx *context, FILE *names)
{
	char *line = NULL;
	size_t room = 0;
	int result = EXIT_SUCCESS;

	while (getline(&line, &room, names) > 0) {
		line[strcspn(line, "\n")] = '\0';

		int status = look_up(context, line);

		if (status < 0)
			result = fail(line, status);
	}
	free(line);
	return fflush(stdout) == 0 ? result : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	static const char *const no_configuration[] = { NULL };

	if (argc != 3) {
		fputs("Usage: libkmod-lookup DIRECTORY NAMES\n", stderr);
		return EXIT_FAILURE;
	}

	FILE *names = fopen(argv[2], "r");

	if (!names) {
		perror(argv[2]);
		return EXIT_FAILURE;
	}

	struct kmod_ctx *context = kmod_new(argv[1], no_configuration);
	int status = kmod_load_resources(context);
	int result = status < 0 ? fail(argv[1], status) : look_up_lines(context, names);

	kmod_unref(context);
	fclose(names);
	return result;
}
