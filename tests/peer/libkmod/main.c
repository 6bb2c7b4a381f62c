/* tour PART DIRECTORY CONFIGURATION [ARGUMENT...] */
#include "tour.h"

void show_modules(const char *title, struct kmod_list *list)
{
	struct kmod_list *entry;

	printf("%s:", title);
	kmod_list_foreach(entry, list) {
		struct kmod_module *mod = kmod_module_get_module(entry);

		printf(" %s", kmod_module_get_name(mod));
		kmod_module_unref(mod);
	}
	putchar('\n');
	kmod_module_unref_list(list);
}

struct kmod_module *first_match(struct kmod_ctx *ctx, const char *name)
{
	struct kmod_list *list = NULL;

	if (kmod_module_new_from_lookup(ctx, name, &list) < 0 || !list) {
		printf("nothing matches %s\n", name);
		exit(EXIT_FAILURE);
	}

	struct kmod_module *mod = kmod_module_get_module(list);

	kmod_module_unref_list(list);
	return mod;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(struct kmod_ctx *ctx, char **arguments);
	} parts[] = {
		{ "basics", tour_basics },   { "rules", tour_rules },     { "dump", tour_dump },
		{ "lookups", tour_lookups }, { "modules", tour_modules }, { "files", tour_files },
		{ "probes", tour_probes },   { "daemon", tour_daemon },   { "kernel", tour_kernel },
	};

	for (size_t i = 0; argc > 3 && i < sizeof(parts) / sizeof(*parts); i++) {
		if (strcmp(argv[1], parts[i].name) != 0)
			continue;

		const char *const configuration[] = { argv[3], NULL };
		struct kmod_ctx *ctx = kmod_new(argv[2], configuration);

		/* Messages are worded differently on purpose. */
		kmod_set_log_priority(ctx, 0);
		SHOW_NUMBER(kmod_load_resources(ctx));
		parts[i].run(ctx, argv + 4);
		printf("the context is %s\n", kmod_unref(ctx) ? "still held" : "released");
		return EXIT_SUCCESS;
	}
	fputs("Usage: tour PART DIRECTORY CONFIGURATION [ARGUMENT...]\n", stderr);
	return EXIT_FAILURE;
}
