/* libkmod-reader DIR NAME...: what the real libkmod finds for each name in DIR's binary indexes. */
#include <libkmod.h>
#include <stdio.h>
#include <stdlib.h>

static void print_module(const struct kmod_module *module)
{
	const char *path = kmod_module_get_path(module);
	struct kmod_list *needed = kmod_module_get_dependencies(module);
	struct kmod_list *entry;

	printf("\t%s %s:", kmod_module_get_name(module), path ? path : "(no file)");
	kmod_list_foreach(entry, needed) {
		struct kmod_module *dependency = kmod_module_get_module(entry);

		printf(" %s", kmod_module_get_name(dependency));
		kmod_module_unref(dependency);
	}
	putchar('\n');
	kmod_module_unref_list(needed);
}

static void print_lookup(struct kmod_ctx *context, const char *name)
{
	struct kmod_list *found = NULL;
	struct kmod_list *entry;

	printf("%s: %d\n", name, kmod_module_new_from_lookup(context, name, &found));
	kmod_list_foreach(entry, found) {
		struct kmod_module *module = kmod_module_get_module(entry);

		print_module(module);
		kmod_module_unref(module);
	}
	kmod_module_unref_list(found);
}

int main(int argc, char **argv)
{
	static const char *const no_configuration[] = { NULL };
	struct kmod_ctx *context = argc > 1 ? kmod_new(argv[1], no_configuration) : NULL;

	if (!context || kmod_load_resources(context) < 0) {
		fputs("libkmod-reader: cannot open the indexes\n", stderr);
		kmod_unref(context);
		return EXIT_FAILURE;
	}
	for (int i = 2; i < argc; i++)
		print_lookup(context, argv[i]);
	kmod_unref(context);
	return EXIT_SUCCESS;
}
