/*
 * The interface of libkmod 34, as modrig provides it. New programs should use modrig.h.
 *
 * A function that returns int gives 0 or a negative errno unless it says otherwise. A list is
 * NULL when empty, and a place that is to receive one must hold NULL. A context and everything
 * made from it belong to one thread at a time.
 */
#ifndef MODRIG_LIBKMOD_H
#define MODRIG_LIBKMOD_H

#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kmod_config_iter;
struct kmod_ctx;
struct kmod_list;
struct kmod_module;

/* ---- Contexts -------------------------------------------------------------------------------- */

/* NULL arguments mean the running kernel's directory and the standard modprobe.d directories. */
struct kmod_ctx *kmod_new(const char *dirname, const char *const *config_paths);
struct kmod_ctx *kmod_ref(struct kmod_ctx *ctx);
/* Returns NULL if that was the last reference. Each module holds one. */
struct kmod_ctx *kmod_unref(struct kmod_ctx *ctx);

const char *kmod_get_dirname(const struct kmod_ctx *ctx);
void kmod_set_userdata(struct kmod_ctx *ctx, const void *userdata);
void *kmod_get_userdata(const struct kmod_ctx *ctx);

/* Priorities are syslog's. At first, errors go to standard error. */
void kmod_set_log_priority(struct kmod_ctx *ctx, int priority);
int kmod_get_log_priority(const struct kmod_ctx *ctx);
void kmod_set_log_fn(struct kmod_ctx *ctx,
		     void (*log_fn)(void *log_data, int priority, const char *file, int line,
				    const char *fn, const char *format, va_list args),
		     const void *data);

/* Between these two, answers come from memory. At other times they follow the indexes on disk. */
int kmod_load_resources(struct kmod_ctx *ctx);
void kmod_unload_resources(struct kmod_ctx *ctx);

enum kmod_resources {
	KMOD_RESOURCES_OK = 0,
	KMOD_RESOURCES_MUST_RELOAD = 1,   /* The loaded indexes are out of date. */
	KMOD_RESOURCES_MUST_RECREATE = 2, /* The configuration has changed. */
};

int kmod_validate_resources(struct kmod_ctx *ctx);

enum kmod_index {
	KMOD_INDEX_MODULES_DEP = 0,
	KMOD_INDEX_MODULES_ALIAS = 1,
	KMOD_INDEX_MODULES_SYMBOL = 2,
	KMOD_INDEX_MODULES_BUILTIN_ALIAS = 3,
	KMOD_INDEX_MODULES_BUILTIN = 4,
	_KMOD_INDEX_PAD = 1U << 31, /* Fixes the type's width. */
};

int kmod_dump_index(struct kmod_ctx *ctx, enum kmod_index type, int fd);

/* ---- Lists: each of these gives NULL past the end -------------------------------------------- */

struct kmod_list *kmod_list_next(const struct kmod_list *list, const struct kmod_list *curr);
struct kmod_list *kmod_list_prev(const struct kmod_list *list, const struct kmod_list *curr);
struct kmod_list *kmod_list_last(const struct kmod_list *list);

#define kmod_list_foreach(entry, list) \
	for ((entry) = (list); (entry); (entry) = kmod_list_next(list, entry))
#define kmod_list_foreach_reverse(entry, list) \
	for ((entry) = kmod_list_last(list); (entry); (entry) = kmod_list_prev(list, entry))

/* ---- Configuration: an iterator starts before its first rule --------------------------------- */

struct kmod_config_iter *kmod_config_get_aliases(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_blacklists(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_install_commands(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_options(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_remove_commands(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_softdeps(const struct kmod_ctx *ctx);
struct kmod_config_iter *kmod_config_get_weakdeps(const struct kmod_ctx *ctx);

/* False after the last rule; one more call starts again. */
bool kmod_config_iter_next(struct kmod_config_iter *iter);
const char *kmod_config_iter_get_key(const struct kmod_config_iter *iter);
const char *kmod_config_iter_get_value(const struct kmod_config_iter *iter);
void kmod_config_iter_free_iter(struct kmod_config_iter *iter);

/* ---- Finding modules ------------------------------------------------------------------------- */

/* For these two, no match is success, and leaves the result alone. */
int kmod_module_new_from_lookup(struct kmod_ctx *ctx, const char *given_alias,
				struct kmod_list **list);
int kmod_module_new_from_name_lookup(struct kmod_ctx *ctx, const char *modname,
				     struct kmod_module **mod);

/* The module need not exist. */
int kmod_module_new_from_name(struct kmod_ctx *ctx, const char *name, struct kmod_module **mod);
/* Returns -EEXIST while a module of that name with another path is held. */
int kmod_module_new_from_path(struct kmod_ctx *ctx, const char *path, struct kmod_module **mod);
int kmod_module_new_from_loaded(struct kmod_ctx *ctx, struct kmod_list **list);

/* Gives a new reference. */
struct kmod_module *kmod_module_get_module(const struct kmod_list *entry);
struct kmod_module *kmod_module_ref(struct kmod_module *mod);
struct kmod_module *kmod_module_unref(struct kmod_module *mod);
int kmod_module_unref_list(struct kmod_list *list);

enum kmod_filter {
	KMOD_FILTER_BLACKLIST = 0x1,
	KMOD_FILTER_BUILTIN = 0x2,
};

/* Makes a new list without the modules that @filter_type names. */
int kmod_module_apply_filter(const struct kmod_ctx *ctx, enum kmod_filter filter_type,
			     const struct kmod_list *input, struct kmod_list **output);
int kmod_module_get_filtered_blacklist(const struct kmod_ctx *ctx, const struct kmod_list *input,
				       struct kmod_list **output) __attribute__((deprecated));

/* ---- What the tree says of a module: strings last as long as the module, or are NULL --------- */

const char *kmod_module_get_name(const struct kmod_module *mod);
const char *kmod_module_get_path(const struct kmod_module *mod);
const char *kmod_module_get_options(const struct kmod_module *mod);
const char *kmod_module_get_install_commands(const struct kmod_module *mod);
const char *kmod_module_get_remove_commands(const struct kmod_module *mod);

/* Direct and indirect ones, in load order. */
struct kmod_list *kmod_module_get_dependencies(const struct kmod_module *mod);
int kmod_module_get_softdeps(const struct kmod_module *mod, struct kmod_list **pre,
			     struct kmod_list **post);
int kmod_module_get_weakdeps(const struct kmod_module *mod, struct kmod_list **weak);

/* ---- What its file says: these return the list's length, or a negative errno ---------------- */

int kmod_module_get_info(const struct kmod_module *mod, struct kmod_list **list);
const char *kmod_module_info_get_key(const struct kmod_list *entry);
const char *kmod_module_info_get_value(const struct kmod_list *entry);
void kmod_module_info_free_list(struct kmod_list *list);

/* Exports. Here and below, -ENODATA says that there are none. */
int kmod_module_get_symbols(const struct kmod_module *mod, struct kmod_list **list);
const char *kmod_module_symbol_get_symbol(const struct kmod_list *entry);
uint64_t kmod_module_symbol_get_crc(const struct kmod_list *entry);
void kmod_module_symbols_free_list(struct kmod_list *list);

int kmod_module_get_versions(const struct kmod_module *mod, struct kmod_list **list);
const char *kmod_module_version_get_symbol(const struct kmod_list *entry);
uint64_t kmod_module_version_get_crc(const struct kmod_list *entry);
void kmod_module_versions_free_list(struct kmod_list *list);

enum kmod_symbol_bind {
	KMOD_SYMBOL_NONE = '\0',
	KMOD_SYMBOL_GLOBAL = 'G',
	KMOD_SYMBOL_LOCAL = 'L',
	KMOD_SYMBOL_UNDEF = 'U',
	KMOD_SYMBOL_WEAK = 'W',
};

/* Imports. */
int kmod_module_get_dependency_symbols(const struct kmod_module *mod, struct kmod_list **list);
const char *kmod_module_dependency_symbol_get_symbol(const struct kmod_list *entry);
uint64_t kmod_module_dependency_symbol_get_crc(const struct kmod_list *entry);
int kmod_module_dependency_symbol_get_bind(const struct kmod_list *entry);
void kmod_module_dependency_symbols_free_list(struct kmod_list *list);

/* ---- What the kernel says -------------------------------------------------------------------- */

enum kmod_module_initstate {
	KMOD_MODULE_BUILTIN = 0,
	KMOD_MODULE_LIVE = 1,
	KMOD_MODULE_COMING = 2,
	KMOD_MODULE_GOING = 3,
	_KMOD_MODULE_PAD = 1U << 31, /* Fixes the type's width. */
};

/* These three return -ENOENT for a module that is not in the kernel. */
int kmod_module_get_initstate(const struct kmod_module *mod);
int kmod_module_get_refcnt(const struct kmod_module *mod);
long kmod_module_get_size(const struct kmod_module *mod);

const char *kmod_module_initstate_str(enum kmod_module_initstate state);
struct kmod_list *kmod_module_get_holders(const struct kmod_module *mod);

struct kmod_list *kmod_module_get_sections(const struct kmod_module *mod);
const char *kmod_module_section_get_name(const struct kmod_list *entry);
unsigned long kmod_module_section_get_address(const struct kmod_list *entry);
void kmod_module_section_free_list(struct kmod_list *list);

/* ---- Loading and removing -------------------------------------------------------------------- */

enum kmod_insert {
	KMOD_INSERT_FORCE_VERMAGIC = 0x1,
	KMOD_INSERT_FORCE_MODVERSION = 0x2,
};

/* As insmod does. */
int kmod_module_insert_module(struct kmod_module *mod, unsigned int flags, const char *options);

enum kmod_probe {
	KMOD_PROBE_FORCE_VERMAGIC = 0x1,
	KMOD_PROBE_FORCE_MODVERSION = 0x2,
	KMOD_PROBE_IGNORE_COMMAND = 0x4,
	KMOD_PROBE_IGNORE_LOADED = 0x8,
	KMOD_PROBE_DRY_RUN = 0x10,
	KMOD_PROBE_FAIL_ON_LOADED = 0x20,
	KMOD_PROBE_APPLY_BLACKLIST_ALL = 0x10000, /* Also to what the module needs. */
	KMOD_PROBE_APPLY_BLACKLIST = 0x20000,
	KMOD_PROBE_APPLY_BLACKLIST_ALIAS_ONLY = 0x40000, /* If an alias led to the module. */
};

/* As modprobe does. If a blacklist flag stops the load, returns that flag. Callbacks may be NULL.
 */
int kmod_module_probe_insert_module(
	struct kmod_module *mod, unsigned int flags, const char *extra_options,
	int (*run_install)(struct kmod_module *m, const char *cmdline, void *data),
	const void *data,
	void (*print_action)(struct kmod_module *m, bool install, const char *options));

enum kmod_remove {
	KMOD_REMOVE_NOLOG = 0x1,
	KMOD_REMOVE_FORCE = O_TRUNC,
	KMOD_REMOVE_NOWAIT = O_NONBLOCK, /* Always in effect. */
};

/* As rmmod does. */
int kmod_module_remove_module(struct kmod_module *mod, unsigned int flags);

#ifdef __cplusplus
}
#endif

#endif
