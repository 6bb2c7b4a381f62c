/* Probing as a dry run, and in a guest loading for real. */
#include "tour.h"

static void print_action(struct kmod_module *mod, bool install, const char *options)
{
	printf("\t%s %s [%s]\n", install ? "install" : "insert", kmod_module_get_name(mod),
	       options);
}

/* The first argument is a list of flags in hexadecimal, with commas. */
void tour_probes(struct kmod_ctx *ctx, char **arguments)
{
	for (char **name = arguments + 1; *name; name++) {
		struct kmod_module *mod = first_match(ctx, *name);

		for (char *rest = arguments[0]; *rest; rest += *rest == ',') {
			unsigned flags = (unsigned)strtoul(rest, &rest, 16);

			printf("%s with %#x\n", *name, flags);
			printf("\tresult %d\n", kmod_module_probe_insert_module(
							mod, flags | KMOD_PROBE_DRY_RUN, "extra=1",
							NULL, NULL, print_action));
		}
		kmod_module_unref(mod);
	}
}

static int run_install(struct kmod_module *mod, const char *command, void *data)
{
	printf("\t%s runs the command of %s\n", (const char *)data, kmod_module_get_name(mod));
	fflush(stdout);
	return system(command) == 0 ? 0 : -1;
}

static int probe(struct kmod_module *mod, unsigned flags, const char *options)
{
	return kmod_module_probe_insert_module(mod, flags, options, run_install, "the caller",
					       print_action);
}

static void show_state(const struct kmod_module *mod)
{
	struct kmod_list *sections = kmod_module_get_sections(mod);
	struct kmod_list *entry;

	printf("%s: state %d, size %ld, %d references\n", kmod_module_get_name(mod),
	       kmod_module_get_initstate(mod), kmod_module_get_size(mod),
	       kmod_module_get_refcnt(mod));
	show_modules("\tholders", kmod_module_get_holders(mod));
	kmod_list_foreach(entry, sections)
		printf("\tsection %s, at %03lx in its page\n", kmod_module_section_get_name(entry),
		       kmod_module_section_get_address(entry) % 4096);
	kmod_module_section_free_list(sections);
}

static void show_loaded(struct kmod_ctx *ctx)
{
	struct kmod_list *list = NULL;

	SHOW_NUMBER(kmod_module_new_from_loaded(ctx, &list));
	show_modules("loaded", list);
}

static void show_stack(struct kmod_ctx *ctx)
{
	struct kmod_module *fat = first_match(ctx, "fat");
	struct kmod_module *vfat = first_match(ctx, "fs-vfat");
	struct kmod_module *msdos = first_match(ctx, "msdos");

	show_state(fat);
	SHOW_NUMBER(kmod_module_insert_module(vfat, 0, NULL));
	SHOW_NUMBER(probe(msdos, KMOD_PROBE_APPLY_BLACKLIST, NULL));
	SHOW_NUMBER(probe(vfat, KMOD_PROBE_APPLY_BLACKLIST, NULL));
	SHOW_NUMBER(probe(vfat, 0, NULL));
	SHOW_NUMBER(probe(vfat, KMOD_PROBE_FAIL_ON_LOADED, NULL));
	SHOW_NUMBER(probe(vfat, KMOD_PROBE_IGNORE_LOADED, NULL));
	SHOW_NUMBER(kmod_module_insert_module(vfat, 0, NULL));
	SHOW_NUMBER(kmod_module_insert_module(msdos, 0, ""));
	SHOW_NUMBER(probe(msdos, KMOD_PROBE_APPLY_BLACKLIST, NULL));
	show_state(fat);
	show_loaded(ctx);
	SHOW_NUMBER(kmod_module_remove_module(fat, KMOD_REMOVE_NOLOG));
	SHOW_NUMBER(kmod_module_remove_module(msdos, KMOD_REMOVE_NOWAIT));
	SHOW_NUMBER(kmod_module_remove_module(vfat, 0));
	SHOW_NUMBER(kmod_module_remove_module(vfat, 0));
	SHOW_NUMBER(kmod_module_remove_module(fat, 0));
	kmod_module_unref(msdos);
	kmod_module_unref(vfat);
	kmod_module_unref(fat);
}

static void show_parameters(struct kmod_ctx *ctx, const char *foreign_file)
{
	const char *report = "cd /sys/module/demo/parameters && grep '' *";
	struct kmod_module *demo = first_match(ctx, "my-demo");
	struct kmod_module *commanded = first_match(ctx, "commanded");
	struct kmod_module *foreign = NULL;

	SHOW_NUMBER(probe(demo, 0, "dolphin=many"));
	SHOW_NUMBER(probe(demo, 0, "motto=\"a b\""));
	fflush(stdout);
	SHOW_NUMBER(system(report));
	SHOW_NUMBER(kmod_module_remove_module(demo, 0));
	SHOW_NUMBER(probe(commanded, 0, "a=1"));
	fflush(stdout);
	SHOW_NUMBER(kmod_module_probe_insert_module(commanded, 0, "b=2", NULL, NULL, NULL));
	SHOW_NUMBER(kmod_module_new_from_path(ctx, foreign_file, &foreign));
	SHOW_NUMBER(kmod_module_insert_module(foreign, 0, NULL));
	SHOW_NUMBER(kmod_module_insert_module(foreign, KMOD_INSERT_FORCE_MODVERSION, NULL));
	SHOW_NUMBER(kmod_module_insert_module(foreign, KMOD_INSERT_FORCE_VERMAGIC, NULL));
	SHOW_NUMBER(kmod_module_remove_module(foreign, KMOD_REMOVE_FORCE));
	SHOW_NUMBER(probe(foreign, KMOD_PROBE_FORCE_VERMAGIC, NULL));
	SHOW_NUMBER(kmod_module_remove_module(foreign, 0));
	kmod_module_unref(foreign);
	kmod_module_unref(commanded);
	kmod_module_unref(demo);
}

void tour_kernel(struct kmod_ctx *ctx, char **arguments)
{
	show_stack(ctx);
	show_parameters(ctx, arguments[0]);
	show_loaded(ctx);
}
