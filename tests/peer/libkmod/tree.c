/* Rules, indexes, modules and their files. */
#include <unistd.h>

#include "tour.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void show_rules(const char *keyword, struct kmod_config_iter *iter)
{
	for (int round = 1; round <= 2; round++) {
		while (kmod_config_iter_next(iter))
			printf("%s %s [%s]\n", keyword, kmod_config_iter_get_key(iter),
			       or_null(kmod_config_iter_get_value(iter)));
	}
	kmod_config_iter_free_iter(iter);
}

void tour_rules(struct kmod_ctx *ctx, char **arguments)
{
	(void)arguments;
	show_rules("alias", kmod_config_get_aliases(ctx));
	show_rules("blacklist", kmod_config_get_blacklists(ctx));
	show_rules("install", kmod_config_get_install_commands(ctx));
	show_rules("options", kmod_config_get_options(ctx));
	show_rules("remove", kmod_config_get_remove_commands(ctx));
	show_rules("softdep", kmod_config_get_softdeps(ctx));
	show_rules("weakdep", kmod_config_get_weakdeps(ctx));
}

void tour_dump(struct kmod_ctx *ctx, char **arguments)
{
	(void)arguments;
	for (unsigned index = 0; index <= KMOD_INDEX_MODULES_BUILTIN; index++) {
		fflush(stdout);
		SHOW_NUMBER(kmod_dump_index(ctx, index, STDOUT_FILENO));
	}
}

void tour_lookups(struct kmod_ctx *ctx, char **arguments)
{
	for (char **name = arguments; *name; name++) {
		struct kmod_list *list = NULL;
		struct kmod_list *kept = NULL;
		struct kmod_module *mod = NULL;

		printf("%s: %d\n", *name, kmod_module_new_from_lookup(ctx, *name, &list));
		kmod_module_get_filtered_blacklist(ctx, list, &kept);
		show_modules("\tallowed", kept);
		kmod_module_apply_filter(ctx, KMOD_FILTER_BUILTIN, list, &kept);
		show_modules("\tloadable", kept);
		show_modules("\tall", list);
		printf("\tby name: %d", kmod_module_new_from_name_lookup(ctx, *name, &mod));
		printf(" %s\n", or_null(kmod_module_get_name(mod)));
		kmod_module_unref(mod);
	}
}

void tour_modules(struct kmod_ctx *ctx, char **arguments)
{
	for (char **name = arguments; *name; name++) {
		struct kmod_module *mod = first_match(ctx, *name);
		struct kmod_list *pre = NULL;
		struct kmod_list *post = NULL;
		struct kmod_list *weak = NULL;

		printf("%s: %s %s\n", *name, kmod_module_get_name(mod),
		       or_null(kmod_module_get_path(mod)));
		printf("\toptions: %s\n", or_null(kmod_module_get_options(mod)));
		printf("\tinstall: %s\n", or_null(kmod_module_get_install_commands(mod)));
		printf("\tremove: %s\n", or_null(kmod_module_get_remove_commands(mod)));
		printf("\tbuilt in: %d\n", kmod_module_get_initstate(mod) == KMOD_MODULE_BUILTIN);
		show_modules("\tneeds", kmod_module_get_dependencies(mod));
		printf("\tsoftdeps: %d\n", kmod_module_get_softdeps(mod, &pre, &post));
		show_modules("\tpre", pre);
		show_modules("\tpost", post);
		printf("\tweakdeps: %d\n", kmod_module_get_weakdeps(mod, &weak));
		show_modules("\tweak", weak);
		kmod_module_unref(mod);
	}
}

static void show_file(const struct kmod_module *mod)
{
	struct kmod_list *info = NULL;
	struct kmod_list *exports = NULL;
	struct kmod_list *versions = NULL;
	struct kmod_list *imports = NULL;
	struct kmod_list *entry;

	SHOW_NUMBER(kmod_module_get_info(mod, &info));
	kmod_list_foreach(entry, info)
		printf("\t%s=%s\n", kmod_module_info_get_key(entry),
		       kmod_module_info_get_value(entry));
	kmod_module_info_free_list(info);

	SHOW_NUMBER(kmod_module_get_symbols(mod, &exports));
	kmod_list_foreach(entry, exports)
		printf("\texport %s %" PRIx64 "\n", kmod_module_symbol_get_symbol(entry),
		       kmod_module_symbol_get_crc(entry));
	kmod_module_symbols_free_list(exports);

	SHOW_NUMBER(kmod_module_get_versions(mod, &versions));
	kmod_list_foreach(entry, versions)
		printf("\tversion %s %" PRIx64 "\n", kmod_module_version_get_symbol(entry),
		       kmod_module_version_get_crc(entry));
	kmod_module_versions_free_list(versions);

	SHOW_NUMBER(kmod_module_get_dependency_symbols(mod, &imports));
	kmod_list_foreach(entry, imports)
		printf("\timport %s %" PRIx64 " %c\n",
		       kmod_module_dependency_symbol_get_symbol(entry),
		       kmod_module_dependency_symbol_get_crc(entry),
		       kmod_module_dependency_symbol_get_bind(entry));
	kmod_module_dependency_symbols_free_list(imports);
}

void tour_files(struct kmod_ctx *ctx, char **arguments)
{
	for (char **name = arguments; *name; name++) {
		struct kmod_module *mod = NULL;

		if (strchr(*name, '/'))
			kmod_module_new_from_path(ctx, *name, &mod);
		else
			mod = first_match(ctx, *name);
		printf("%s\n", *name);
		show_file(mod);
		kmod_module_unref(mod);
	}
}
