/* What the running kernel says. */
#include <limits.h>

#include "kmod/layer.h"

int kmod_module_new_from_loaded(struct kmod_ctx *ctx, struct kmod_list **list)
{
	const struct modrig_loaded_list *loaded = NULL;
	struct kmod_list *made = NULL;
	struct modrig_error err;
	int status =
		ctx && list ? logged(ctx, modrig_loaded_find(NULL, &loaded, &err), &err) : -ENOENT;

	for (size_t i = 0; status == 0 && i < loaded->count; i++)
		status = list_add_module(&made, ctx, loaded->items[i]->name, NULL);
	modrig_free(loaded);
	if (status == 0)
		*list = made;
	return status;
}

int kmod_module_get_initstate(const struct kmod_module *mod)
{
	if (!mod)
		return -ENOENT;
	if (module_is_builtin(mod))
		return KMOD_MODULE_BUILTIN;
	switch (modrig_state_of(mod->name)) {
	case MODRIG_STATE_LIVE:
		return KMOD_MODULE_LIVE;
	case MODRIG_STATE_COMING:
		return KMOD_MODULE_COMING;
	case MODRIG_STATE_GOING:
		return KMOD_MODULE_GOING;
	default:
		return -ENOENT;
	}
}

const char *kmod_module_initstate_str(enum kmod_module_initstate state)
{
	static const char names[][8] = {
		[KMOD_MODULE_BUILTIN] = "builtin",
		[KMOD_MODULE_LIVE] = "live",
		[KMOD_MODULE_COMING] = "coming",
		[KMOD_MODULE_GOING] = "going",
	};

	return (unsigned)state <= KMOD_MODULE_GOING ? names[state] : NULL;
}

/* On success the list holds that module. The caller frees it either way. */
static int find_loaded(const struct kmod_module *mod, const struct modrig_loaded_list **loaded)
{
	int status = mod ? modrig_loaded_find(mod->name, loaded, NULL) : -ENOENT;

	return status == 0 && !(*loaded)->count ? -ENOENT : status;
}

long kmod_module_get_size(const struct kmod_module *mod)
{
	const struct modrig_loaded_list *loaded = NULL;
	int status = find_loaded(mod, &loaded);
	long size = status != 0 ? status : (long)loaded->items[0]->size;

	modrig_free(loaded);
	return size;
}

int kmod_module_get_refcnt(const struct kmod_module *mod)
{
	const struct modrig_loaded_list *loaded = NULL;
	int status = find_loaded(mod, &loaded);
	int count = status != 0 ? status : loaded->items[0]->references;

	modrig_free(loaded);
	return count;
}

struct kmod_list *kmod_module_get_holders(const struct kmod_module *mod)
{
	const struct modrig_loaded_list *loaded = NULL;
	struct kmod_list *list = NULL;
	int status = find_loaded(mod, &loaded);

	for (size_t i = 0; status == 0 && i < loaded->items[0]->holders.count; i++)
		status = list_add_module(&list, mod->ctx, loaded->items[0]->holders.items[i], NULL);
	modrig_free(loaded);
	return list;
}

struct kmod_list *kmod_module_get_sections(const struct kmod_module *mod)
{
	const struct modrig_placements *sections;
	struct kmod_list *list = NULL;

	if (mod && modrig_loaded_sections(mod->name, &sections, NULL) == 0)
		list_of_result(&list, sections, sections->items, sections->count);
	return list;
}

const char *kmod_module_section_get_name(const struct kmod_list *entry)
{
	return entry ? ((const struct modrig_placement *)entry->item)->section : NULL;
}

unsigned long kmod_module_section_get_address(const struct kmod_list *entry)
{
	return entry ? (unsigned long)((const struct modrig_placement *)entry->item)->address
		     : ULONG_MAX;
}

void kmod_module_section_free_list(struct kmod_list *list)
{
	list_free(list);
}
