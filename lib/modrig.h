/*
 * libmodrig: find, order, load and explain Linux kernel modules.
 *
 * These rules hold for the whole interface.
 *
 * Failure    A function that can fail returns 0 or a negative errno. Its last argument, unless
 *            NULL, then holds a sentence that names the cause, and its results are untouched.
 * Ownership  Trees and images are handles, each with a close function. Every other result is
 *            read-only plain data that is released by modrig_free(), with all it points to. It
 *            may outlast its tree unless its function says otherwise. Arguments are not kept,
 *            but for a tree's @report and @report_data.
 * Growth     An options struct starts with its size: zero it all, and set that to sizeof. NULL
 *            options mean the defaults; one that this release does not know gives -E2BIG.
 *            Results may gain fields at their end, so never copy one, and enums may gain values.
 * Threads    A tree and any result may be used by several threads at once; an image by one at a
 *            time. The library has no global state, and never prints, exits or changes the
 *            environment.
 * Lists      A `const char *const *` argument ends with NULL.
 * C++        No exception may leave a callback.
 */
#ifndef MODRIG_H
#define MODRIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MODRIG_API __attribute__((visibility("default")))

/* ---- Basics ---------------------------------------------------------------------------------- */

/** The library's release, such as "1.2.0". */
MODRIG_API const char *modrig_version(void);

/** The decoders built in, such as "+ZSTD +XZ -ZLIB". */
MODRIG_API const char *modrig_features(void);

/** Release a result. Accepts NULL. */
MODRIG_API void modrig_free(const void *result);

struct modrig_error {
	int code; /* A positive errno. */
	char message[1024];
};

struct modrig_strings {
	size_t count;
	const char *const *items;
};

/** Where a rule or a value was written. */
struct modrig_origin {
	const char *file; /* A path, "kernel command line", or NULL for the caller's arguments. */
	unsigned line;    /* From 1, or 0 if @file has no lines. */
};

enum modrig_level {
	MODRIG_LEVEL_ERROR,
	MODRIG_LEVEL_WARNING,
	MODRIG_LEVEL_NOTE,
};

/** A warning, or the cause of a failure. Its text can quote any bytes from a module or a file. */
struct modrig_finding {
	enum modrig_level level;
	const char *kind; /* A stable word for programs, such as "unknown-parameter". */
	struct modrig_origin origin;
	const char *module; /* Or NULL. */
	const char *message;
	const char *advice; /* The next step, or NULL. */
};

struct modrig_findings {
	size_t count;
	const struct modrig_finding *const *items;
};

/**
 * Receives findings, which last for the call. It must not use the tree that reports. If threads
 * share that tree, or load with several jobs, it can be called from any of them.
 */
typedef void (*modrig_report_fn)(void *data, const struct modrig_finding *finding);

/* ---- Trees: one kernel's modules, indexes and configuration ---------------------------------- */

struct modrig_tree;

struct modrig_tree_options {
	size_t size;
	/* Take modules and configuration from here, and nothing from the running system. */
	const char *root;
	/* Put this before /lib/modules; the configuration does not move. */
	const char *basedir;
	/* The kernel release. Default: the running one or, under @root, the only one there. */
	const char *release;
	/* The module directory in full, in place of @basedir and @release. */
	const char *directory;
	/* Files and directories to read in place of the standard modprobe.d directories. */
	const char *const *config;
	/* Without a receiver there are no warnings, and no work is done to explain a failure. */
	modrig_report_fn report;
	void *report_data;
	/* Where kernels keep their modules, in place of /lib/modules. */
	const char *module_directory;
};

/**
 * Open a tree. Each index and the configuration are read when first needed and then kept, so
 * open another tree to see later changes. A missing module directory is an empty tree.
 */
MODRIG_API int modrig_tree_open(const struct modrig_tree_options *options, struct modrig_tree **out,
				struct modrig_error *err);

/** Accepts NULL. */
MODRIG_API void modrig_tree_close(struct modrig_tree *tree);

/** The absolute module directory, and the kernel release; both last as long as @tree. */
MODRIG_API const char *modrig_tree_directory(const struct modrig_tree *tree);
MODRIG_API const char *modrig_tree_release(const struct modrig_tree *tree);

/**
 * Read the configuration and the binary indexes now, and keep no descriptor open. For a program
 * that will fork, close descriptors or change its root.
 */
MODRIG_API int modrig_tree_preload(struct modrig_tree *tree, struct modrig_error *err);

enum modrig_stamp {
	MODRIG_STAMP_INDEXES,
	MODRIG_STAMP_CONFIG, /* The files in modprobe.d, but not those that they include. */
};

/** A number that changes when those files do. Take the first one before @tree reads them. */
MODRIG_API uint64_t modrig_tree_stamp(const struct modrig_tree *tree, enum modrig_stamp of);

/** How a name was resolved, in the order in which the ways are tried. */
enum modrig_match {
	MODRIG_MATCH_NONE,
	MODRIG_MATCH_PATH,
	MODRIG_MATCH_CONFIG_ALIAS,
	MODRIG_MATCH_NAME,
	MODRIG_MATCH_SYMBOL,
	MODRIG_MATCH_COMMAND,
	MODRIG_MATCH_ALIAS,
	MODRIG_MATCH_BUILTIN,
	MODRIG_MATCH_BUILTIN_ALIAS,
};

struct modrig_module {
	const char *name; /* With underscores. */
	const char *path; /* Absolute; NULL if the tree has no file for it. */
	bool builtin;
	const char *alias; /* The alias that led here, as `options` lines name it, or NULL. */
	struct modrig_origin origin; /* The `alias` line that led here, if one did. */
};

struct modrig_modules {
	size_t count;
	const struct modrig_module *const *items;
	enum modrig_match match;
};

enum modrig_lookup_flags {
	MODRIG_LOOKUP_NO_CONFIG = 1 << 0,  /* Consult the indexes alone. */
	MODRIG_LOOKUP_NO_ALIASES = 1 << 1, /* Match only a module's or a built-in's own name. */
	MODRIG_LOOKUP_NAMES_ONLY = 1 << 2, /* Faster: @path and @builtin may be left unset. */
	MODRIG_LOOKUP_ALLOW_PATH = 1 << 3, /* A name that starts "/", "./" or "../" is a file. */
};

/**
 * Resolve a module name, alias, device modalias or "symbol:NAME" to modules, best first and each
 * once. No match is success with no modules. The blacklist is not applied.
 */
MODRIG_API int modrig_lookup(struct modrig_tree *tree, const char *name, unsigned flags,
			     const struct modrig_modules **out, struct modrig_error *err);

/** Everything that the module called @name needs, directly or not, in load order. */
MODRIG_API int modrig_dependencies(struct modrig_tree *tree, const char *name,
				   const struct modrig_modules **out, struct modrig_error *err);

/**
 * The tree's module files in module order: those whose name matches the glob @pattern, below a
 * directory called @subdirectory. Either may be NULL.
 */
MODRIG_API int modrig_list(struct modrig_tree *tree, const char *pattern, const char *subdirectory,
			   const struct modrig_modules **out, struct modrig_error *err);

enum modrig_index {
	MODRIG_INDEX_DEP,
	MODRIG_INDEX_ALIAS,
	MODRIG_INDEX_SYMBOLS,
	MODRIG_INDEX_BUILTIN,
	MODRIG_INDEX_BUILTIN_ALIAS,
};

/** Returns 0 to go on, or a negative errno to end the walk with that result. */
typedef int (*modrig_entry_fn)(void *data, const char *key, const char *value, uint32_t priority);

/** Call @visit for each entry of an index, in byte order of key. */
MODRIG_API int modrig_index_each(struct modrig_tree *tree, enum modrig_index index,
				 modrig_entry_fn visit, void *data, struct modrig_error *err);

/* ---- Configuration --------------------------------------------------------------------------- */

enum modrig_rule_kind {
	MODRIG_RULE_BLACKLIST,
	MODRIG_RULE_MASK,
	MODRIG_RULE_INSTALL,
	MODRIG_RULE_REMOVE,
	MODRIG_RULE_ALIAS,
	MODRIG_RULE_OPTIONS,
	MODRIG_RULE_SOFTDEP,
	MODRIG_RULE_WEAKDEP,
};

/** One parameter for a module. */
struct modrig_setting {
	const char *name;
	const char *value; /* As the module will see it; NULL for a bare name. */
	const char *text;  /* As it stands in the kernel's parameter string. */
	struct modrig_origin origin;
};

struct modrig_settings {
	size_t count;
	const struct modrig_setting *const *items;
};

struct modrig_rule {
	enum modrig_rule_kind kind;
	const char *keyword;
	const char *name;  /* The module, alias or pattern, normalised. */
	const char *value; /* The rest of the line in its clean form; empty if there is none. */
	struct modrig_origin origin;
	struct modrig_settings settings; /* Of `options`. */
	struct modrig_strings pre, post; /* Of `softdep`; a `weakdep` has its names in @pre. */
	bool from_module;                /* Declared by a module, not by an administrator. */
};

struct modrig_rules {
	size_t count;
	const struct modrig_rule *const *items;
};

/**
 * The rules of one kind that apply to @name, or all of them if it is NULL, in reading order. The
 * rules themselves belong to @tree, which must outlast the result.
 */
MODRIG_API int modrig_rules_find(struct modrig_tree *tree, enum modrig_rule_kind kind,
				 const char *name, const struct modrig_rules **out,
				 struct modrig_error *err);

/* ---- Module files ---------------------------------------------------------------------------- */

struct modrig_image;

/** Open a module file, plain or compressed. Returns -ENOEXEC if it is malformed. */
MODRIG_API int modrig_image_open(const char *path, struct modrig_image **out,
				 struct modrig_error *err);

/** Accepts NULL. */
MODRIG_API void modrig_image_close(struct modrig_image *image);

enum modrig_symbol_kind {
	MODRIG_SYMBOLS_EXPORTS,
	MODRIG_SYMBOLS_IMPORTS,  /* Undefined symbols, then those that only have a version. */
	MODRIG_SYMBOLS_VERSIONS, /* The version table, in its own order. */
};

struct modrig_symbol {
	const char *name;
	const char *name_space; /* Of an export, or NULL. */
	uint32_t crc;
	bool has_crc;
	bool weak;     /* Of an import. */
	bool gpl_only; /* Of an export. */
};

struct modrig_symbols {
	size_t count;
	const struct modrig_symbol *const *items;
};

MODRIG_API int modrig_image_symbols(struct modrig_image *image, enum modrig_symbol_kind kind,
				    const struct modrig_symbols **out, struct modrig_error *err);

/* ---- The running kernel ---------------------------------------------------------------------- */

enum modrig_state {
	MODRIG_STATE_ABSENT,
	MODRIG_STATE_LIVE,
	MODRIG_STATE_COMING,
	MODRIG_STATE_GOING,
};

struct modrig_loaded {
	const char *name;
	enum modrig_state state;
	uint64_t size;
	int references; /* -2 on a kernel that cannot unload. */
	struct modrig_strings holders;
	const char *taints; /* Letters, or empty. */
	bool permanent;     /* It has no exit function. */
};

struct modrig_loaded_list {
	size_t count;
	const struct modrig_loaded *const *items;
};

/** The loaded modules, newest first; or with a @name, that one or none. Needs /proc. */
MODRIG_API int modrig_loaded_find(const char *name, const struct modrig_loaded_list **out,
				  struct modrig_error *err);

/** The state of one module. Built-ins are absent, as is everything without /sys and /proc. */
MODRIG_API enum modrig_state modrig_state_of(const char *name);

struct modrig_placement {
	const char *section;
	uint64_t address;
};

struct modrig_placements {
	size_t count;
	const struct modrig_placement *const *items;
};

/** Where the sections of a loaded module are. Only root may ask. */
MODRIG_API int modrig_loaded_sections(const char *name, const struct modrig_placements **out,
				      struct modrig_error *err);

/* ---- Plans: what to load or remove, as data -------------------------------------------------- */

enum modrig_action {
	MODRIG_ACTION_NONE, /* The step cannot be taken: see its @problem. */
	MODRIG_ACTION_BUILTIN,
	MODRIG_ACTION_INSERT,
	MODRIG_ACTION_INSTALL, /* Run an install command. */
	MODRIG_ACTION_DELETE,
	MODRIG_ACTION_REMOVE, /* Run a remove command. */
};

enum modrig_reason {
	MODRIG_REASON_REQUEST,
	MODRIG_REASON_DEPENDENCY,
	MODRIG_REASON_PRE_SOFTDEP,
	MODRIG_REASON_POST_SOFTDEP,
};

struct modrig_step;

struct modrig_link {
	const struct modrig_step *step;
	const struct modrig_step *from; /* The step that wants it; NULL for a request. */
	enum modrig_reason reason;
	const char *wanted; /* The name in the request or softdep; it may be an alias. */
	bool required;      /* If this step fails, so does what links to it. */
};

struct modrig_links {
	size_t count;
	const struct modrig_link *const *items;
};

/** What happens to one module. A plan has one step per module, however often it is reached. */
struct modrig_step {
	size_t index; /* In the plan's @steps. */
	const char *name;
	enum modrig_action action;
	bool builtin;           /* Then it counts as loaded, whatever its action. */
	const char *path;       /* Or NULL. */
	const char *command;    /* Or NULL. */
	const char *parameters; /* The string for the kernel, made from @settings. */
	struct modrig_settings settings;
	struct modrig_links links;          /* All its dependencies in load order, then softdeps. */
	const struct modrig_error *problem; /* It is masked or missing; else NULL. */
};

/** One module that a request resolved to. */
struct modrig_goal {
	const struct modrig_step *step;
	bool blacklisted;                   /* Then @sequence is empty. */
	struct modrig_links sequence;       /* The steps to take, in order, @step among them. */
	const struct modrig_error *problem; /* Why none may be taken, or NULL. */
};

struct modrig_request {
	const char *name;
	enum modrig_match match;
	size_t count;
	const struct modrig_goal *const *goals;
};

struct modrig_plan {
	size_t count;
	const struct modrig_request *const *requests;
	size_t step_count;
	const struct modrig_step *const *steps;
	bool removes; /* It was made with MODRIG_REMOVE. */
};

enum modrig_load_flags {
	/* For planning. */
	MODRIG_REMOVE = 1 << 0,          /* Unload instead of loading. */
	MODRIG_USE_BLACKLIST = 1 << 1,   /* Apply it to module names as well as to aliases. */
	MODRIG_NO_BLACKLIST = 1 << 2,    /* Do not even apply it to aliases. */
	MODRIG_IGNORE_COMMANDS = 1 << 3, /* Drop the requested modules' commands and softdeps. */
	MODRIG_ALLOW_PATHS = 1 << 4,     /* As MODRIG_LOOKUP_ALLOW_PATH. */
	MODRIG_EXACT_NAMES = 1 << 5,     /* The names are modules: resolve no alias. */
	MODRIG_RESOLVE_ONLY = 1 << 6, /* Steps have only their names, and nothing is to be done. */
	/* For acting. */
	MODRIG_DRY_RUN = 1 << 8,       /* Send the events, but change nothing. */
	MODRIG_IGNORE_LOADED = 1 << 9, /* Do not ask the kernel what is loaded. */
	MODRIG_FIRST_TIME = 1 << 10,   /* Having nothing to do is a failure. */
	MODRIG_STRICT = 1 << 11,       /* Refuse unknown and ill-typed parameters beforehand. */
	MODRIG_KEEP_GOING = 1 << 12,   /* Go on to the next request after a failure. */
	MODRIG_REMOVE_HOLDERS = 1 << 13,
	MODRIG_FORCE_VERMAGIC = 1 << 14,
	MODRIG_FORCE_MODVERSIONS = 1 << 15,
	MODRIG_FORCE_DELETE = 1 << 16,
	MODRIG_COMMANDS_TO_STDERR = 1 << 20, /* Keep commands off the standard output. */
};

enum modrig_event_kind {
	MODRIG_EVENT_START,     /* @step is about to be taken. */
	MODRIG_EVENT_DONE,      /* @step succeeded. */
	MODRIG_EVENT_NOT_FOUND, /* A request matched nothing; @step is NULL. */
	MODRIG_EVENT_REFUSED,   /* @step was not tried: masked, missing, in use, built in. */
	MODRIG_EVENT_FAILED,    /* The kernel or a command refused @step. */
};

/** Progress. The findings that explain a failure follow its event. */
struct modrig_event {
	enum modrig_event_kind kind;
	const char *name; /* The module; for MODRIG_EVENT_NOT_FOUND, the request. */
	const struct modrig_step *step;
	const struct modrig_error *error; /* NULL unless something failed. */
	bool tolerated;                   /* The failure does not fail the request. */
};

struct modrig_load_options {
	size_t size;
	unsigned flags;
	/* Parameters for the requested modules, one an item; the library quotes them. */
	const char *const *arguments;
	/* More of them, already in the kernel's syntax. */
	const char *parameters;
	/*
	 * How many modules may load at once. With 0 or 1 they load in the order given. More implies
	 * MODRIG_KEEP_GOING, and lets several threads be in @run_command.
	 */
	unsigned jobs;
	/* How long to keep trying to unload a module that is in use. */
	unsigned wait_ms;
	/* Called from one thread at a time. */
	void (*event)(void *data, const struct modrig_event *event);
	/* Runs an install or remove command in our place; returns 0 or a negative errno. */
	int (*run_command)(void *data, const struct modrig_step *step, const char *shell_command);
	/* NAME=VALUE items to add to a command's environment. */
	const char *const *environment;
	void *data;
	/* With MODRIG_EXACT_NAMES: the @alias of an earlier look-up, so that its options apply. */
	const char *alias;
};

/**
 * Plan to load or remove @names. The kernel is not consulted, and a name that matches nothing is
 * a request without goals. Returns -EINVAL for a parameter that the kernel's syntax cannot carry.
 * @tree must outlast the plan.
 */
MODRIG_API int modrig_plan_make(struct modrig_tree *tree, const char *const *names,
				const struct modrig_load_options *options,
				const struct modrig_plan **out, struct modrig_error *err);

/**
 * Carry out @plan. A request succeeds if any of its goals does. Returns the first failed
 * request's error, which has also been sent as an event; -ENOENT if it matched nothing.
 */
MODRIG_API int modrig_plan_run(struct modrig_tree *tree, const struct modrig_plan *plan,
			       const struct modrig_load_options *options, struct modrig_error *err);

/**
 * Load the file at @path, or standard input for "-", without dependencies or configuration.
 * @tree serves only to explain a failure, which is also sent as an event.
 */
MODRIG_API int modrig_insert(struct modrig_tree *tree, const char *path,
			     const struct modrig_load_options *options, struct modrig_error *err);

/** Unload one module, given by name or by path, and nothing else. Fails as modrig_insert(). */
MODRIG_API int modrig_delete(struct modrig_tree *tree, const char *name,
			     const struct modrig_load_options *options, struct modrig_error *err);

/* ---- Module information ---------------------------------------------------------------------- */

struct modrig_field {
	const char *key, *value;
};

struct modrig_fields {
	size_t count;
	const struct modrig_field *const *items;
};

/** A parameter that a module declares. */
struct modrig_parameter {
	const char *name;
	const char *type;        /* Such as "int" or "array of charp"; NULL if not stated. */
	const char *description; /* Or NULL. */
};

struct modrig_parameters {
	size_t count;
	const struct modrig_parameter *const *items;
};

struct modrig_info {
	const char *name;
	const char *path; /* Absolute; NULL for a built-in. */
	/* The records in file order, then sig_id, signer, sig_key, sig_hashalgo and signature. */
	struct modrig_fields fields;
	/* The parm and parmtype fields once more, merged by name. */
	struct modrig_parameters parameters;
};

MODRIG_API int modrig_image_info(struct modrig_image *image, const struct modrig_info **out,
				 struct modrig_error *err);

/** Of @module, which a look-up gave: its file or else its built-in. -ENOENT if it has neither. */
MODRIG_API int modrig_module_info(struct modrig_tree *tree, const struct modrig_module *module,
				  const struct modrig_info **out, struct modrig_error *err);

struct modrig_info_options {
	size_t size;
	/* Faster: read only fields with this key; @parameters stay empty unless it is "parm". */
	const char *field;
	/* Take each request as a module's own name, never as a file or an alias. */
	bool names_only;
	/*
	 * Called in order, on the caller's thread, with data that lasts for the call. With a
	 * @failure, @info is NULL or has only its name and path.
	 */
	void (*visit)(void *data, const struct modrig_info *info,
		      const struct modrig_error *failure);
	void *data;
};

/**
 * Visit what each request stands for: the file, if it exists and has a module's suffix; else each
 * module that the indexes give for it, or whose name it matches as a glob. Files are read on
 * several threads. Goes on after a failure, and returns the first.
 */
MODRIG_API int modrig_info_each(struct modrig_tree *tree, const char *const *requests,
				const struct modrig_info_options *options,
				struct modrig_error *err);

/** A device node whose opening loads a module. */
struct modrig_node {
	const char *module;
	const char *name; /* Below /dev. */
	char type;        /* 'c' or 'b'. */
	unsigned major, minor;
};

struct modrig_nodes {
	size_t count;
	const struct modrig_node *const *items;
};

/** The nodes in modules.devname. A missing file gives none, and a warning. */
MODRIG_API int modrig_static_nodes(struct modrig_tree *tree, const struct modrig_nodes **out,
				   struct modrig_error *err);

/* ---- Inspecting a file, and graphs of dependencies ------------------------------------------- */

enum modrig_residence {
	MODRIG_RESIDENCE_NONE, /* The kernel does not keep it. */
	MODRIG_RESIDENCE_CORE,
	MODRIG_RESIDENCE_INIT, /* Freed once the module has started. */
	MODRIG_RESIDENCE_PER_CPU,
};

struct modrig_section {
	const char *name;
	const char *type;  /* Such as "PROGBITS". */
	const char *flags; /* readelf's letters, such as "AX". */
	uint64_t size, align;
	enum modrig_residence residence;
};

struct modrig_sections {
	size_t count;
	const struct modrig_section *const *items;
};

/** In bytes. @total is as the kernel counts it, with each kind in its own 4 KiB pages. */
struct modrig_memory {
	uint64_t code, read_only, data, symbols, total;
};

struct modrig_import {
	const struct modrig_symbol *symbol;
	const char *provider; /* The tree's module that exports it; else NULL. */
};

struct modrig_imports {
	size_t count;
	const struct modrig_import *const *items;
};

/** What a signature claims. If it is malformed, only @problem is set. */
struct modrig_signature {
	const char *type, *signer, *key, *hash;
	const char *problem;
};

struct modrig_inspection {
	const char *name, *path;
	const char *compression;  /* "none", "gzip", "xz" or "zstd". */
	uint64_t file_size, size; /* As stored, and decoded. */
	const char *architecture;
	unsigned bits;
	bool big_endian;
	struct modrig_strings compilers;
	const char *vermagic;                     /* Or NULL. */
	struct modrig_fields vermagic_words;      /* Each word with its meaning. */
	const struct modrig_signature *signature; /* NULL if unsigned. */
	struct modrig_memory core, init;
	uint64_t per_cpu;
	struct modrig_sections sections; /* From section 1 on. */
	struct modrig_symbols exports;
	struct modrig_imports imports;
};

/** Take apart the module file at @path. @tree names the providers of its imports. */
MODRIG_API int modrig_inspect(struct modrig_tree *tree, const char *path,
			      const struct modrig_inspection **out, struct modrig_error *err);

struct modrig_vertex;

struct modrig_edge {
	const struct modrig_vertex *to;
	enum modrig_reason reason;     /* MODRIG_REASON_REQUEST from an alias to its modules. */
	const char *alias;             /* By which a softdep names the module, or NULL. */
	struct modrig_strings symbols; /* That make a dependency, sorted; none if unknown. */
};

/** A module, or an alias that was asked for. */
struct modrig_vertex {
	size_t index; /* In the graph's @vertices. */
	const char *name;
	bool is_alias, builtin;
	const char *path;    /* Or NULL. */
	const char *command; /* Its install command, or NULL. */
	const char *problem; /* It is masked or missing; else NULL. */
	size_t count;
	const struct modrig_edge *const *edges;
};

struct modrig_vertices {
	size_t count;
	const struct modrig_vertex *const *items;
};

struct modrig_graph {
	struct modrig_vertices roots, vertices;
};

enum modrig_graph_flags {
	MODRIG_GRAPH_REVERSE = 1 << 0, /* Edges lead from a module to those that need it. */
	MODRIG_GRAPH_LOADED = 1 << 1,  /* Loaded modules only; with no names, all of them. */
};

/**
 * The direct dependencies and softdeps that @names reach; softdeps may form loops. Returns -ENOENT
 * if a name matches nothing.
 */
MODRIG_API int modrig_graph_make(struct modrig_tree *tree, const char *const *names, unsigned flags,
				 const struct modrig_graph **out, struct modrig_error *err);

/* ---- Parameters and lint --------------------------------------------------------------------- */

enum modrig_access {
	MODRIG_ACCESS_UNKNOWN,
	MODRIG_ACCESS_LOAD_TIME, /* Set once, when the module loads or the kernel boots. */
	MODRIG_ACCESS_RUN_TIME,
};

/** A parameter with its configured and live values. */
struct modrig_tunable {
	const char *name;
	const char *type;                /* Or NULL. */
	const char *description;         /* Or NULL. */
	struct modrig_settings settings; /* As configured, in order; the last one counts. */
	const char *live; /* Its value now, or NULL if the kernel does not show it. */
	enum modrig_access access;
};

struct modrig_tunables {
	size_t count;
	const struct modrig_tunable *const *items; /* By name. */
	const char *module;
	bool builtin;
	bool running; /* It is loaded in, or built into, the running kernel. */
};

/**
 * The parameters of the module that @name, an alias or a path stands for. The running kernel is
 * asked only if it is @tree's. Configuration that would not arrive draws warnings. Returns -ENOENT
 * if there is no such module, and -EINVAL for an alias of several. @tree must outlast the result.
 */
MODRIG_API int modrig_tunables_get(struct modrig_tree *tree, const char *name,
				   const struct modrig_tunables **out, struct modrig_error *err);

/**
 * Change parameters of a loaded or built-in module. Each of @assignments is NAME=VALUE, with the
 * value taken literally, or a flag's bare name. Nothing is written unless all names and types are
 * right; if the kernel then refuses one, those before it stay changed.
 */
MODRIG_API int modrig_tunables_set(struct modrig_tree *tree, const char *name,
				   const char *const *assignments, struct modrig_error *err);

enum modrig_syntax {
	MODRIG_SYNTAX_BY_PATH, /* As the file's directory or name suggests, else modprobe.d. */
	MODRIG_SYNTAX_MODPROBE,
	MODRIG_SYNTAX_DEPMOD,
	MODRIG_SYNTAX_LIST, /* modules-load.d and /etc/modules. */
};

/**
 * Find the faults in the files and directories @paths or, if that is NULL, in all of @tree's
 * modprobe.d. The findings come by file and line. Faults are a result, not a failure; notes
 * are about rules that are harmless, or are a distribution's and meant for other kernels.
 */
MODRIG_API int modrig_lint(struct modrig_tree *tree, const char *const *paths,
			   enum modrig_syntax syntax, const struct modrig_findings **out,
			   struct modrig_error *err);

/* ---- Checking before loading ----------------------------------------------------------------- */

enum modrig_trust {
	MODRIG_TRUST_GOOD,
	MODRIG_TRUST_UNKNOWN_KEY,
	MODRIG_TRUST_MISMATCH, /* The key is known, and the signature does not fit the contents. */
};

struct modrig_check_options {
	size_t size;
	/* The kernel's Module.symvers. Default: the tree's, else System.map or /proc/kallsyms. */
	const char *symvers;
	/*
	 * Verifies a detached PKCS#7 @message over @contents, in several threads at once. With it,
	 * every module needs a good signature.
	 */
	enum modrig_trust (*verify)(void *data, const void *contents, size_t size,
				    const void *message, size_t message_size);
	void *data;
};

struct modrig_verdict {
	bool ok;                          /* No finding is an error. */
	size_t checked;                   /* How many module files. */
	struct modrig_findings findings;  /* An error means that a load would fail. */
	struct modrig_strings unverified; /* What could not be judged, and why. */
};

/**
 * Say whether modules would load, without loading any. Each of @names is a file, judged as for
 * insmod, or a name, judged with its dependencies and configuration as for modprobe; NULL means
 * every module of @tree. The running kernel is consulted only if @tree is its own.
 */
MODRIG_API int modrig_check(struct modrig_tree *tree, const char *const *names,
			    const struct modrig_check_options *options,
			    const struct modrig_verdict **out, struct modrig_error *err);

/* ---- Writing indexes ------------------------------------------------------------------------- */

struct modrig_depmod_options {
	size_t size;
	const char *const *config; /* Files and directories to read in place of depmod.d. */
	const char *const *files;  /* Absolute paths to index in place of the tree's modules. */
	const char *output;        /* A directory to make and write in, in place of the tree's. */
	const char *symvers;       /* The kernel's exports, from a Module.symvers ... */
	const char *system_map;    /* ... or else from a System.map. */
	unsigned threads;          /* Default: one for each CPU. */
	char symbol_prefix;        /* Dropped from the front of symbols. */
	bool only_if_stale;        /* Do nothing if no module has come, gone or changed. */
	bool report_unknown;       /* Warn of imports that nothing exports in that version. */
	bool report_duplicates;    /* Warn of an alias that a module repeats. */
	bool strict;               /* Fail for those imports, a corrupt module or unmet depends=. */
	bool no_cache;             /* Ignore the cache that depmod(8) describes. */

	/* Each may be NULL, and is called on the caller's thread with @data. */
	void (*print)(void *data, const char *text); /* Takes the text indexes: none is written. */
	void (*dependency)(void *data, const char *path, const char *symbol, const char *owner);
	void (*progress)(void *data, uint64_t done, uint64_t total); /* Ends with the two equal. */
	void *data;
};

/**
 * Write the indexes of @tree's modules; open another tree to use them. None is replaced until all
 * are on disk, and runs on one directory take turns. A corrupt module is reported, and listed
 * without dependencies. Returns -ELOOP for a dependency cycle.
 */
MODRIG_API int modrig_depmod(struct modrig_tree *tree, const struct modrig_depmod_options *options,
			     struct modrig_error *err);

/* ---- Booting: coldplug, autoload and bundles ------------------------------------------------- */

struct modrig_device {
	const char *path; /* Below /sys/bus or /sys/class. */
	const char *modalias;
	const char *driver;            /* The one that is bound to it, or NULL. */
	bool on_bus;                   /* Only such a device can have a driver. */
	struct modrig_strings modules; /* Those that match, built-ins too, best first. */
};

struct modrig_devices {
	size_t count;
	const struct modrig_device *const *items;
};

/** The running system's devices that have a modalias, by path. Needs /sys. */
MODRIG_API int modrig_devices_find(struct modrig_tree *tree, const struct modrig_devices **out,
				   struct modrig_error *err);

/**
 * Load the drivers of those devices, and then of the devices that they bring. Here 0 jobs means a
 * number that suits the machine. A mask, and a driver that finds no hardware of its own, are
 * tolerated. Goes on after any other failure, and returns the first, which was sent as an event.
 */
MODRIG_API int modrig_coldplug(struct modrig_tree *tree, const struct modrig_load_options *options,
			       struct modrig_error *err);

/**
 * Load what `modules_load=` on the kernel command line, modules-load.d and /etc/modules list,
 * unless it is blacklisted or masked. Goes on after a failure, and returns as modrig_plan_run().
 */
MODRIG_API int modrig_autoload(struct modrig_tree *tree, const struct modrig_load_options *options,
			       struct modrig_error *err);

struct modrig_bundle_options {
	size_t size;
	bool host;          /* Add the drivers of the running system's devices. */
	bool decompress;    /* Store plain modules. */
	const char *output; /* The root of the bundle. With NULL, nothing is written. */
};

struct modrig_bundle_file {
	const char *kind;   /* "module", "firmware", "builtin-list" or "configuration". */
	const char *source; /* Absolute. */
	const char *path;   /* Inside the bundle. All configuration goes into one file. */
};

struct modrig_bundle_files {
	size_t count;
	const struct modrig_bundle_file *const *items;
};

/**
 * Copy @names, which may be aliases, with all that they need, and index the copy. Modules that
 * are in the output already stay. Missing firmware is reported; a missing module gives -ENOENT
 * and a masked one -EPERM, before anything is written.
 */
MODRIG_API int modrig_bundle(struct modrig_tree *tree, const char *const *names,
			     const struct modrig_bundle_options *options,
			     const struct modrig_bundle_files **out, struct modrig_error *err);

#ifdef __cplusplus
}
#endif

#endif
