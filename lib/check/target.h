/* What is known about the kernel that a module is meant for. Zero or NULL means not known. */
#pragma once

#include "base/table.h"
#include "check/inquiry.h"
#include "check/subject.h"

/* What all modules of one kernel build have in common. */
struct build {
	const char *machine;
	const char *vermagic;
	uint64_t record_size;
	bool has_layout_crc;
	uint32_t layout_crc;
};

struct provider {
	const struct modrig_symbol *symbol;
	const char *owner;           /* NULL for the kernel itself. */
	bool has_file;               /* Read from the module, not just listed somewhere. */
	bool is_proprietary;         /* By its licence, or by that of a module that it uses. */
	const struct provider *next; /* Of the same symbol. */
};

struct target {
	struct modrig_tree *tree;
	struct arena *arena;
	bool is_running;
	const char *release;
	struct build build;
	bool vermagic_is_logged; /* Otherwise it is that of the kernel's own modules. */

	struct table providers;  /* Of struct provider, by symbol. */
	bool knows_exports;      /* All of the kernel's own are in @providers. */
	bool knows_tree;         /* So are all of the tree's. */
	struct table read_files; /* The names of the modules whose exports have been added. */
	struct table present;    /* The names of those that are loaded, or will be by then. */
	bool files_are_present;  /* Every module that has a file counts as such. */
	struct table tainted;    /* The names of the loaded ones that count as proprietary. */
	bool ignores_namespaces;
	bool lacks_livepatch;
};

/* Takes the release and the machine from the running kernel if @is_running. */
struct target target_begin(struct modrig_tree *tree, struct arena *arena, bool is_running);

/* Fills in @build from a few of the kernel's own modules among the tree's relative @files. */
void target_sample(struct target *target, const struct list *files);

/* Adds the struct listed_export in @exports. */
void target_add_listed(struct target *target, const struct list *exports);

/* Adds what /proc/kallsyms shows: what loaded modules export, and the kernel unless it is known. */
void target_add_running(struct target *target);

/* Adds and borrows the exports of a module. */
void target_add_module(struct target *target, const struct subject *subject);

/* The provider that @import would best be bound to, or NULL. May consult the tree's index. */
const struct provider *target_provider(struct target *target, const struct modrig_symbol *import);

bool target_has(const struct target *target, const struct provider *provider);
