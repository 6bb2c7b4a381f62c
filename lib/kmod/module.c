/* Module objects, which hold only a name: all else is asked of the tree each time. */
#include "kmod/layer.h"

struct kept_text {
	struct kept_text *next;
	char text[];
};

static struct kmod_module **bucket_of(struct kmod_ctx *ctx, const char *name, const char *alias)
{
	size_t hash = 0;

	for (; *name; name++)
		hash = hash * 31 + (unsigned char)*name;
	for (; alias && *alias; alias++)
		hash = hash * 31 + (unsigned char)*alias;
	return &ctx->modules[hash % MODULE_BUCKETS];
}

struct kmod_module *module_get(struct kmod_ctx *ctx, const char *name, const char *alias)
{
	struct kmod_module **bucket = bucket_of(ctx, name, alias);
	struct kmod_module *mod;

	for (mod = *bucket; mod; mod = mod->next) {
		if (strcmp(mod->name, name) == 0 &&
		    (mod->alias && alias ? strcmp(mod->alias, alias) == 0 : mod->alias == alias))
			return kmod_module_ref(mod);
	}

	size_t name_size = strlen(name) + 1;
	size_t alias_size = alias ? strlen(alias) + 1 : 0;

	mod = malloc(sizeof(*mod) + name_size + alias_size);
	if (!mod)
		return NULL;
	*mod = (struct kmod_module){ kmod_ref(ctx), *bucket, bucket, .references = 1 };
	memcpy(mod->name, name, name_size);
	if (alias)
		mod->alias = memcpy(mod->name + name_size, alias, alias_size);
	if (mod->next)
		mod->next->link = &mod->next;
	*bucket = mod;
	return mod;
}

const char *module_keep(const struct kmod_module *mod, const char *text)
{
	struct kmod_module *owner = writable(mod);
	struct kept_text *kept;

	if (!text)
		return NULL;
	for (kept = mod->texts; kept; kept = kept->next) {
		if (strcmp(kept->text, text) == 0)
			return kept->text;
	}

	size_t size = strlen(text) + 1;

	kept = malloc(sizeof(*kept) + size);
	if (!kept)
		return NULL;
	kept->next = mod->texts;
	owner->texts = kept;
	return memcpy(kept->text, text, size);
}

struct kmod_module *kmod_module_ref(struct kmod_module *mod)
{
	if (mod)
		mod->references++;
	return mod;
}

struct kmod_module *kmod_module_unref(struct kmod_module *mod)
{
	if (!mod || --mod->references)
		return mod;
	if (mod->ctx->last_file.owner == mod)
		file_forget(mod->ctx);
	*mod->link = mod->next;
	if (mod->next)
		mod->next->link = mod->link;
	for (struct kept_text *next; mod->texts; mod->texts = next) {
		next = mod->texts->next;
		free(mod->texts);
	}
	kmod_unref(mod->ctx);
	free(mod);
	return NULL;
}

int kmod_module_new_from_name(struct kmod_ctx *ctx, const char *name, struct kmod_module **mod)
{
	if (!ctx || !name || !mod)
		return -ENOENT;

	char *normal = strndup(name, strcspn(name, "."));

	for (char *dash = normal; dash && (dash = strchr(dash, '-'));)
		*dash = '_';

	struct kmod_module *made = normal ? module_get(ctx, normal, NULL) : NULL;

	free(normal);
	if (!made)
		return -ENOMEM;
	*mod = made;
	return 0;
}

const char *kmod_module_get_name(const struct kmod_module *mod)
{
	return mod ? mod->name : NULL;
}
