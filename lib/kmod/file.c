/* What a module's file says. */
#include "kmod/layer.h"

void file_forget(struct kmod_ctx *ctx)
{
	modrig_image_close(ctx->last_file.image);
	ctx->last_file = (struct open_file){ 0 };
}

/* @path is one that @mod keeps. The image lasts until the next call, or until @mod is released. */
static int open_image(const struct kmod_module *mod, const char *path, struct modrig_image **out)
{
	struct open_file *last = &mod->ctx->last_file;

	if (last->path != path) {
		file_forget(mod->ctx);

		int status = modrig_image_open(path, &last->image, NULL);

		if (status < 0)
			return status;
		last->owner = mod;
		last->path = path;
	}
	*out = last->image;
	return 0;
}

static int read_file_info(const struct kmod_module *mod, const char *path,
			  const struct modrig_info **out)
{
	struct modrig_image *image;
	int status = open_image(mod, path, &image);

	return status != 0 ? status : modrig_image_info(image, out, NULL);
}

static int read_builtin_info(const struct kmod_module *mod, const struct modrig_info **out)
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

	const char *path = kmod_module_get_path(mod);
	int status = path ? read_file_info(mod, path, &info) : read_builtin_info(mod, &info);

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
	int status = path ? open_image(mod, path, &image) : -ENOENT;

	if (status == 0)
		status = modrig_image_symbols(image, kind, &symbols, NULL);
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
