/* Finding modules, and what the indexes say of them. */
#include <stdio.h>
#include <unistd.h>

#include "kmod/layer.h"

static int look_up(const struct kmod_ctx *ctx, const char *name, unsigned flags,
		   const struct modrig_modules **out)
{
	struct modrig_error err;

	return logged(ctx, modrig_lookup(context_tree(ctx), name, flags, out, &err), &err);
}

/* Takes over @found. */
static int add_all(struct kmod_list **list, struct kmod_ctx *ctx,
		   const struct modrig_modules *found)
{
	int status = 0;

	for (size_t i = 0; i < found->count && status == 0; i++)
		status = list_add_module(list, ctx, found->items[i]->name, found->items[i]->alias);
	modrig_free(found);
	return status;
}

int list_add_lookup(struct kmod_list **list, struct kmod_ctx *ctx, const char *name)
{
	const struct modrig_modules *found;
	int status = look_up(ctx, name, MODRIG_LOOKUP_NAMES_ONLY, &found);

	return status < 0 ? status : add_all(list, ctx, found);
}

int module_find(const struct kmod_ctx *ctx, const char *name, const struct modrig_modules **out)
{
	return look_up(ctx, name, MODRIG_LOOKUP_NO_ALIASES, out);
}

bool module_is_builtin(const struct kmod_module *mod)
{
	const struct modrig_modules *found = NULL;
	bool builtin = module_find(mod->ctx, mod->name, &found) == 0 && found->count &&
		       found->items[0]->builtin;

	modrig_free(found);
	return builtin;
}

int kmod_module_new_from_lookup(struct kmod_ctx *ctx, const char *given_alias,
				struct kmod_list **list)
{
	if (!ctx || !given_alias)
		return -ENOENT;
	return !list || *list ? -ENOSYS : list_add_lookup(list, ctx, given_alias);
}

int kmod_module_new_from_name_lookup(struct kmod_ctx *ctx, const char *modname,
				     struct kmod_module **mod)
{
	const struct modrig_modules *found = NULL;
	int status = ctx && modname && mod ? module_find(ctx, modname, &found) : -ENOENT;

	if (status == 0 && found->count)
		status = kmod_module_new_from_name(ctx, found->items[0]->name, mod);
	modrig_free(found);
	return status;
}

/* Programs that were linked against kmod 30 to 32 ask for that function under an older version. */
#ifdef PIC
__attribute__((
	visibility("default"))) extern __typeof__(kmod_module_new_from_name_lookup) old_name_lookup;

#if __has_attribute(symver)
__attribute__((symver("kmod_module_new_from_name_lookup@LIBKMOD_5")))
#else
__asm__(".symver old_name_lookup, kmod_module_new_from_name_lookup@LIBKMOD_5");
#endif
int old_name_lookup(struct kmod_ctx *ctx, const char *modname, struct kmod_module **mod)
{
	return kmod_module_new_from_name_lookup(ctx, modname, mod);
}
#endif

static int adopt_file(struct kmod_ctx *ctx, const struct modrig_module *file,
		      struct kmod_module **out)
{
	struct kmod_module *mod = module_get(ctx, file->name, NULL);
	const char *path = mod ? module_keep(mod, file->path) : NULL;

	/* It is the same pointer if it is the same text. */
	if (!path || (mod->file && mod->file != path)) {
		kmod_module_unref(mod);
		return path ? -EEXIST : -ENOMEM;
	}
	mod->file = path;
	*out = mod;
	return 0;
}

int kmod_module_new_from_path(struct kmod_ctx *ctx, const char *path, struct kmod_module **mod)
{
	const struct modrig_modules *found = NULL;

	if (!ctx || !path || !mod)
		return -ENOENT;
	if (access(path, F_OK) < 0)
		return -errno;

	char *absolute = absolute_copy(path);

	if (!absolute)
		return -errno;

	/* No index is read for this, so any snapshot will do. */
	int status =
		modrig_lookup(ctx->snapshot->tree, absolute,
			      MODRIG_LOOKUP_ALLOW_PATH | MODRIG_LOOKUP_NAMES_ONLY, &found, NULL);

	if (status == 0)
		status = found->count ? adopt_file(ctx, found->items[0], mod) : -ENOENT;
	modrig_free(found);
	free(absolute);
	return status;
}

const char *kmod_module_get_path(const struct kmod_module *mod)
{
	const struct modrig_modules *found = NULL;
	const char *path = mod ? mod->file : NULL;

	if (mod && !path && module_find(mod->ctx, mod->name, &found) == 0 && found->count)
		path = module_keep(mod, found->items[0]->path);
	modrig_free(found);
	return path;
}

struct kmod_list *kmod_module_get_dependencies(const struct kmod_module *mod)
{
	const struct modrig_modules *found;
	struct kmod_list *list = NULL;
	struct modrig_error err;

	if (mod &&
	    logged(mod->ctx, modrig_dependencies(context_tree(mod->ctx), mod->name, &found, &err),
		   &err) == 0)
		add_all(&list, mod->ctx, found);
	return list;
}

struct dump {
	FILE *stream;
	const char *prefix;
};

static int dump_entry(void *data, const char *key, const char *value, uint32_t priority)
{
	const struct dump *dump = data;

	(void)priority;
	return fprintf(dump->stream, "%s%s %s\n", dump->prefix, key, value) < 0 ? -errno : 0;
}

int kmod_dump_index(struct kmod_ctx *ctx, enum kmod_index type, int fd)
{
	static const struct {
		enum modrig_index index;
		char prefix[8];
	} indexes[] = {
		[KMOD_INDEX_MODULES_DEP] = { MODRIG_INDEX_DEP, "" },
		[KMOD_INDEX_MODULES_ALIAS] = { MODRIG_INDEX_ALIAS, "alias " },
		[KMOD_INDEX_MODULES_SYMBOL] = { MODRIG_INDEX_SYMBOLS, "alias " },
		[KMOD_INDEX_MODULES_BUILTIN_ALIAS] = { MODRIG_INDEX_BUILTIN_ALIAS, "" },
		[KMOD_INDEX_MODULES_BUILTIN] = { MODRIG_INDEX_BUILTIN, "" },
	};

	if (!ctx)
		return -ENOSYS;
	if ((unsigned)type > KMOD_INDEX_MODULES_BUILTIN)
		return -ENOENT;

	int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	struct dump dump = { copy < 0 ? NULL : fdopen(copy, "w"), indexes[type].prefix };
	int status = dump.stream ? modrig_index_each(context_tree(ctx), indexes[type].index,
						     dump_entry, &dump, NULL)
				 : -errno;

	if (!dump.stream && copy >= 0)
		close(copy);
	if (dump.stream && fclose(dump.stream) != 0 && status == 0)
		status = -errno;
	return status;
}
