/* The rules of the configuration: all of one kind, or those for one module. */
#include "kmod/layer.h"

struct kmod_config_iter {
	struct kmod_ctx *ctx;
	struct snapshot *snapshot;
	const struct modrig_rules *rules;
	size_t position; /* From 1; 0 is before the first rule. */
};

/* The rules of @kind for @name, or all if it is NULL. */
static struct kmod_config_iter *iterate(const struct kmod_ctx *ctx, enum modrig_rule_kind kind,
					const char *name)
{
	struct kmod_config_iter *iter = ctx ? calloc(1, sizeof(*iter)) : NULL;
	struct modrig_error err;

	if (!iter)
		return NULL;

	int status = modrig_rules_find(context_tree(ctx), kind, name, &iter->rules, &err);

	if (logged(ctx, status, &err) < 0) {
		free(iter);
		errno = -status;
		return NULL;
	}
	iter->ctx = kmod_ref(writable(ctx));
	iter->snapshot = snapshot_hold(ctx);
	return iter;
}

static const struct modrig_rule *current(const struct kmod_config_iter *iter)
{
	return iter && iter->position ? iter->rules->items[iter->position - 1] : NULL;
}

bool kmod_config_iter_next(struct kmod_config_iter *iter)
{
	if (iter)
		iter->position = (iter->position + 1) % (iter->rules->count + 1);
	return current(iter);
}

const char *kmod_config_iter_get_key(const struct kmod_config_iter *iter)
{
	return current(iter) ? current(iter)->name : NULL;
}

const char *kmod_config_iter_get_value(const struct kmod_config_iter *iter)
{
	const struct modrig_rule *rule = current(iter);

	return rule && rule->kind != MODRIG_RULE_BLACKLIST ? rule->value : NULL;
}

void kmod_config_iter_free_iter(struct kmod_config_iter *iter)
{
	if (!iter)
		return;
	modrig_free(iter->rules);
	snapshot_drop(iter->snapshot);
	kmod_unref(iter->ctx);
	free(iter);
}

struct kmod_config_iter *kmod_config_get_aliases(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_ALIAS, NULL);
}

struct kmod_config_iter *kmod_config_get_blacklists(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_BLACKLIST, NULL);
}

struct kmod_config_iter *kmod_config_get_install_commands(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_INSTALL, NULL);
}

struct kmod_config_iter *kmod_config_get_options(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_OPTIONS, NULL);
}

struct kmod_config_iter *kmod_config_get_remove_commands(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_REMOVE, NULL);
}

struct kmod_config_iter *kmod_config_get_softdeps(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_SOFTDEP, NULL);
}

struct kmod_config_iter *kmod_config_get_weakdeps(const struct kmod_ctx *ctx)
{
	return iterate(ctx, MODRIG_RULE_WEAKDEP, NULL);
}

bool module_is_blacklisted(const struct kmod_ctx *ctx, const char *name)
{
	struct kmod_config_iter *iter = iterate(ctx, MODRIG_RULE_BLACKLIST, name);
	/* If the rules cannot be read, a module that they may forbid must not pass. */
	bool listed = !iter || kmod_config_iter_next(iter);

	kmod_config_iter_free_iter(iter);
	return listed;
}

static const char *first_command(const struct kmod_module *mod, enum modrig_rule_kind kind)
{
	struct kmod_config_iter *iter = mod ? iterate(mod->ctx, kind, mod->name) : NULL;
	const char *command =
		kmod_config_iter_next(iter) ? module_keep(mod, current(iter)->value) : NULL;

	kmod_config_iter_free_iter(iter);
	return command;
}

const char *kmod_module_get_install_commands(const struct kmod_module *mod)
{
	return first_command(mod, MODRIG_RULE_INSTALL);
}

const char *kmod_module_get_remove_commands(const struct kmod_module *mod)
{
	return first_command(mod, MODRIG_RULE_REMOVE);
}

const char *kmod_module_get_options(const struct kmod_module *mod)
{
	const struct modrig_load_options options = { .flags = MODRIG_IGNORE_COMMANDS };
	const struct modrig_plan *plan = NULL;
	const char *text = NULL;

	if (mod && module_plan(mod, options, &plan) == 0 && plan->steps[0]->settings.count)
		text = module_keep(mod, plan->steps[0]->parameters);
	modrig_free(plan);
	return text;
}

static int add_names(struct kmod_list **list, struct kmod_ctx *ctx, struct modrig_strings names)
{
	int status = 0;

	for (size_t i = 0; i < names.count && status == 0; i++)
		status = list_add_lookup(list, ctx, names.items[i]);
	return status;
}

static int list_wanted(const struct kmod_module *mod, enum modrig_rule_kind kind,
		       struct kmod_list **pre, struct kmod_list **post)
{
	if (!mod || !pre || !post)
		return -ENOENT;

	struct kmod_config_iter *iter = iterate(mod->ctx, kind, mod->name);
	int status = iter ? 0 : -errno;

	*pre = *post = NULL;
	while (status == 0 && kmod_config_iter_next(iter)) {
		status = add_names(pre, mod->ctx, current(iter)->pre);
		if (status == 0)
			status = add_names(post, mod->ctx, current(iter)->post);
	}
	kmod_config_iter_free_iter(iter);
	if (status < 0) {
		kmod_module_unref_list(*pre);
		kmod_module_unref_list(*post);
		*pre = *post = NULL;
	}
	return status;
}

int kmod_module_get_softdeps(const struct kmod_module *mod, struct kmod_list **pre,
			     struct kmod_list **post)
{
	return list_wanted(mod, MODRIG_RULE_SOFTDEP, pre, post);
}

int kmod_module_get_weakdeps(const struct kmod_module *mod, struct kmod_list **weak)
{
	struct kmod_list *none;

	return list_wanted(mod, MODRIG_RULE_WEAKDEP, weak, &none);
}
