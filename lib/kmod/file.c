/* What a module's file says. */
#include "kmod/layer.h"

static int read_file_info(const char *path, const struct modrig_info **out)
{
	struct modrig_image *image = NULL;
	int status = modrig_image_open(path, &image, NULL);

	if (status == 0)
		status = modrig_image_info(image, out, NULL);
	modrig_image_close(image);
	return status;
}

static int read_tree_info(const struct kmod_module *mod, const struct modrig_info **out)
{
	const struct modrig_modules *found = NULL;
	int status = module_find(mod->ctx, mod->name, &found);

	if (status == 0)
		status = found->count ? modrig_module_info(mod->ctx->snapshot->tree,
							   found->items[0], out, NULL)
				      : -ENOENT;
	modrig_free(found);
	return status;
}

int kmod_module_get_info(const struct kmod_module *mod, struct kmod_list **list)
{
	const struct modrig_info *info;

	if (!mod || !list)
		return -ENOENT;

	int status = mod->file ? read_file_info(mod->file, &info) : read_tree_info(mod, &info);

	return status != 0 ? status
			   : list_of_result(list, info, info->fields.items, info->fields.count);
}

const char *kmod_module_info_get_key(const struct kmod_list *entry)
{
	return entry ? ((const struct modrig_field *)entry->item)->key : NULL;
}

const char *kmod_module_info_get_value(const struct kmod_list *entry)
{
	return entry ? ((const struct modrig_field *)entry->item)->value : NULL;
}

void kmod_module_info_free_list(struct kmod_list *list)
{
	list_free(list);
}

static int list_symbols(const struct kmod_module *mod, enum modrig_symbol_kind kind,
			struct kmod_list **list)
{
	const char *path = list ? kmod_module_get_path(mod) : NULL;
	const struct modrig_symbols *symbols;
	struct modrig_image *image = NULL;
	int status = path ? modrig_image_open(path, &image, NULL) : -ENOENT;

	if (status == 0)
		status = modrig_image_symbols(image, kind, &symbols, NULL);
	modrig_image_close(image);
	if (status == 0)
		status = list_of_result(list, symbols, symbols->items, symbols->count);
	return status == 0 ? -ENODATA : status;
}

/* The three lists have the same entries, as dracut reads one with another's functions. */
static const struct modrig_symbol *symbol_of(const struct kmod_list *entry)
{
	static const struct modrig_symbol none;

	return entry ? entry->item : &none;
}

int kmod_module_get_symbols(const struct kmod_module *mod, struct kmod_list **list)
{
	return list_symbols(mod, MODRIG_SYMBOLS_EXPORTS, list);
}

const char *kmod_module_symbol_get_symbol(const struct kmod_list *entry)
{
	return symbol_of(entry)->name;
}

uint64_t kmod_module_symbol_get_crc(const struct kmod_list *entry)
{
	return symbol_of(entry)->crc;
}

void kmod_module_symbols_free_list(struct kmod_list *list)
{
	list_free(list);
}

int kmod_module_get_versions(const struct kmod_module *mod, struct kmod_list **list)
{
	return list_symbols(mod, MODRIG_SYMBOLS_VERSIONS, list);
}

const char *kmod_module_version_get_symbol(const struct kmod_list *entry)
{
	return symbol_of(entry)->name;
}

uint64_t kmod_module_version_get_crc(const struct kmod_list *entry)
{
	return symbol_of(entry)->crc;
}

void kmod_module_versions_free_list(struct kmod_list *list)
{
	list_free(list);
}

int kmod_module_get_dependency_symbols(const struct kmod_module *mod, struct kmod_list **list)
{
	return list_symbols(mod, MODRIG_SYMBOLS_IMPORTS, list);
}

const char *kmod_module_dependency_symbol_get_symbol(const struct kmod_list *entry)
{
	return symbol_of(entry)->name;
}

uint64_t kmod_module_dependency_symbol_get_crc(const struct kmod_list *entry)
{
	return symbol_of(entry)->crc;
}

void kmod_module_dependency_symbols_free_list(struct kmod_list *list)
{
	list_free(list);
}

int kmod_module_dependency_symbol_get_bind(const struct kmod_list *entry)
{
	if (!entry)
		return KMOD_SYMBOL_NONE;
	return symbol_of(entry)->weak ? KMOD_SYMBOL_WEAK : KMOD_SYMBOL_UNDEF;
}
