#include "kmod/layer.h"

static bool append(struct kmod_list **list, const void *item)
{
	struct kmod_list *entry = malloc(sizeof(*entry));
	struct kmod_list *first = *list ? *list : entry;

	if (!entry)
		return false;
	*entry = (struct kmod_list){ first, *list ? first->previous : entry, item, NULL };
	entry->previous->next = entry;
	first->previous = entry;
	*list = first;
	return true;
}

int list_add_module(struct kmod_list **list, struct kmod_ctx *ctx, const char *name,
		    const char *alias)
{
	struct kmod_module *mod = module_get(ctx, name, alias);

	if (mod && append(list, mod))
		return 0;
	kmod_module_unref(mod);
	kmod_module_unref_list(*list);
	*list = NULL;
	return -ENOMEM;
}

int list_of_result(struct kmod_list **list, const void *result, const void *items, size_t count)
{
	const void *const *item = items;
	struct kmod_list *made = NULL;
	size_t added = 0;

	while (added < count && append(&made, item[added]))
		added++;
	if (made)
		made->result = result;
	else
		modrig_free(result);
	if (added < count) {
		list_free(made);
		return -ENOMEM;
	}
	*list = made;
	return (int)count;
}

void list_free(struct kmod_list *list)
{
	if (!list)
		return;
	list->previous->next = NULL;
	for (struct kmod_list *next; list; list = next) {
		next = list->next;
		modrig_free(list->result);
		free(list);
	}
}

struct kmod_list *kmod_list_next(const struct kmod_list *list, const struct kmod_list *curr)
{
	return list && curr && curr->next != list ? curr->next : NULL;
}

struct kmod_list *kmod_list_prev(const struct kmod_list *list, const struct kmod_list *curr)
{
	return list && curr && curr != list ? curr->previous : NULL;
}

struct kmod_list *kmod_list_last(const struct kmod_list *list)
{
	return list ? list->previous : NULL;
}

struct kmod_module *kmod_module_get_module(const struct kmod_list *entry)
{
	return entry ? kmod_module_ref(writable(entry->item)) : NULL;
}

int kmod_module_unref_list(struct kmod_list *list)
{
	const struct kmod_list *entry;

	kmod_list_foreach(entry, list)
		kmod_module_unref(writable(entry->item));
	list_free(list);
	return 0;
}

int kmod_module_apply_filter(const struct kmod_ctx *ctx, enum kmod_filter filter_type,
			     const struct kmod_list *input, struct kmod_list **output)
{
	const struct kmod_list *entry;

	if (!ctx || !output)
		return -ENOENT;
	*output = NULL;
	kmod_list_foreach(entry, input) {
		const struct kmod_module *mod = entry->item;

		if ((filter_type & KMOD_FILTER_BLACKLIST &&
		     module_is_blacklisted(ctx, mod->name)) ||
		    (filter_type & KMOD_FILTER_BUILTIN && module_is_builtin(mod)))
			continue;
		if (list_add_module(output, mod->ctx, mod->name, mod->alias) < 0)
			return -ENOMEM;
	}
	return 0;
}

int kmod_module_get_filtered_blacklist(const struct kmod_ctx *ctx, const struct kmod_list *input,
				       struct kmod_list **output)
{
	return kmod_module_apply_filter(ctx, KMOD_FILTER_BLACKLIST, input, output);
}
