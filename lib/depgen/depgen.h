/*
 * depmod, as stages that run in turn over one struct: scan, extract, resolve, verify, order, emit.
 * The work inside a stage is parallel, but neither its result nor its findings depend on that.
 */
#pragma once

#include "base/table.h"
#include "depgen/facts.h"
#include "sys/replace.h"
#include "tree/depmod_rules.h"
#include "tree/walk.h"

struct depgen_dependency {
	struct depgen_module *module;
	const char *symbol; /* The first import that it satisfies. */
};

struct depgen_module {
	/* From scan. */
	const char *name;
	const char *path; /* As indexed: below the module directory, or else absolute. */
	const char *file; /* To open it: absolute, or else @path. */
	uint32_t index;   /* In module order; also its priority. */

	/* From extract; empty for a corrupt file. */
	struct bytes facts;

	/* From resolve, in order of first import. */
	struct depgen_dependency *needs;
	uint32_t need_count;

	/* From order: its line of modules.dep. */
	const char *line;
};

struct depgen_export {
	struct modrig_symbol symbol;
	struct depgen_module *module;
	bool is_displaced; /* A later module exports it too. */
};

struct depgen {
	const struct modrig_tree *tree;
	struct modrig_depmod_options options;
	unsigned threads;
	int directory_fd;
	struct arena arena;
	struct arena *thread_arenas;

	struct depmod_rules rules; /* The scan adds those of depmod.d. */
	struct list modules;       /* In module order. */
	struct list exports;       /* Likewise. */
	struct table exports_by_name;
	size_t fault_count; /* Findings that make a strict run fail. */
};

/* @options may be NULL. Whether or not it succeeds, finish with depgen_close(). */
int depgen_open(struct depgen *run, const struct modrig_tree *tree,
		const struct modrig_depmod_options *options, struct modrig_error *err);
void depgen_close(struct depgen *run);

/* Every stage, as the options say. */
int depgen_run(struct depgen *run, struct modrig_error *err);

/*
 * Chooses one file for each module name, and puts them in module order. With @inspect, shows it
 * each file instead of ordering them.
 */
int depgen_scan(struct depgen *run, walk_stat_fn inspect, void *data, struct modrig_error *err);

/* Reads each module's facts; with CRCs if the options name a Module.symvers. */
int depgen_extract(struct depgen *run, struct modrig_error *err);

/* Finds the owner of each export, and what each module needs directly. */
int depgen_resolve(struct depgen *run, struct modrig_error *err);

/* Reports what the options ask to have checked; fails a strict run that has faults. */
int depgen_verify(struct depgen *run, struct modrig_error *err);

/* Works out each module's line. Returns -ELOOP, after reporting them, if there are cycles. */
int depgen_order(struct depgen *run, struct modrig_error *err);
int depgen_report_cycles(struct depgen *run, struct modrig_error *err);

/* Prepares the set of index files in @directory, for replacement_begin(). */
int depgen_index_files(struct depgen *run, const char *directory, struct replacement *out,
		       struct modrig_error *err);

/* Writes the indexes into @set or, if it is NULL, prints the text ones. */
int depgen_emit(struct depgen *run, struct replacement *set, struct modrig_error *err);

/* Whether the files of @set already describe the tree. It reports nothing, and takes no lock. */
bool depgen_is_fresh(const struct depgen *run, const struct replacement *set);

/* The name by which exports and imports meet: without an architecture's prefix. */
static inline const char *depgen_symbol_name(const struct depgen *run, const char *name)
{
	return name + (*name && *name == run->options.symbol_prefix);
}

/* The same for an import. Old ppc64 calls a function's entry point ".NAME". */
static inline const char *depgen_import_name(const struct depgen *run, const char *name)
{
	return depgen_symbol_name(run, name + (*name == '.'));
}

/* A module's absolute path, for printf. */
#define MODULE_PATH_FORMAT "%s%s%s"
#define MODULE_PATH(run, module)                                \
	(module)->file[0] == '/' ? "" : (run)->tree->directory, \
		(module)->file[0] == '/' ? "" : "/", (module)->file

/* Reports a finding of the kind @word about the module called @subject, which may be NULL. */
#define depgen_report(reporter, severity, word, subject, ...)                                   \
	report(reporter,                                                                        \
	       (struct modrig_finding){                                                         \
		       .level = MODRIG_LEVEL_##severity, .kind = (word), .module = (subject) }, \
	       __VA_ARGS__)

/* Reads @name in the module directory. If it is missing, warns and gives a NULL *@out. */
int depgen_read_input(const struct modrig_tree *tree, const char *name,
		      const struct reporter *reporter, struct arena *arena, char **out,
		      size_t *size, struct modrig_error *err);
