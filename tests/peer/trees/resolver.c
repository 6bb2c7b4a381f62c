/*
 * resolver DIR CONFIG NAME...: the modules that our library finds for each name. A "modprobe -R"
 * process for each of a tree's aliases would take minutes.
 */
#include <modrig.h>
#include <stdio.h>
#include <stdlib.h>

static int print_lookups(struct modrig_tree *tree, char **names, struct modrig_error *err)
{
	for (; *names; names++) {
		const struct modrig_modules *found;
		int result = modrig_lookup(tree, *names, MODRIG_LOOKUP_NAMES_ONLY, &found, err);

		if (result < 0)
			return result;
		for (size_t i = 0; i < found->count; i++)
			puts(found->items[i]->name);
		modrig_free(found);
	}
	return 0;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;

	const char *const config[] = { argv[2], NULL };
	const struct modrig_tree_options options = {
		.size = sizeof(options),
		.directory = argv[1],
		.config = config,
	};
	struct modrig_tree *tree = NULL;
	struct modrig_error err = { 0 };
	int result = modrig_tree_open(&options, &tree, &err);

	if (result == 0)
		result = print_lookups(tree, argv + 3, &err);
	if (result < 0)
		fprintf(stderr, "resolver: %s\n", err.message);
	modrig_tree_close(tree);
	return result < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
