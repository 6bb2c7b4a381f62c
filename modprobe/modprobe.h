/* What the parts of modprobe share. */
#pragma once

#include "cli/events.h"

enum modprobe_mode {
	MODE_ACT, /* Load, remove, or show how. */
	MODE_RESOLVE,
	MODE_CONFIG,
	MODE_LIST,
	MODE_VERSIONS,
	MODE_EXPORTS,
};

struct modprobe_args {
	enum modprobe_mode mode;
	bool all;
	bool verbose;
	bool show_depends;
	bool json;
	const char *list_type;
	struct modrig_tree_options tree;
	struct modrig_load_options load;
	char **operands;

	/* Owned. */
	char *inherited; /* A copy of MODPROBE_OPTIONS, cut into words. */
	char **words;
	const char **config;
	char *for_commands; /* "MODPROBE_OPTIONS=...", for a modprobe that a command runs. */
	const char *environment[2];
};

#define MODPROBE_GO_ON (-1)

/* Returns MODPROBE_GO_ON or an exit status. Release the zeroed @args either way. */
int modprobe_parse(int argc, char **argv, struct modprobe_args *args);
void modprobe_release(struct modprobe_args *args);

/* The modes that only print. Each returns an exit status. */
int modprobe_resolve(struct modrig_tree *tree, const struct modprobe_args *args);
int modprobe_show_config(struct modrig_tree *tree);
int modprobe_list(struct modrig_tree *tree, const struct modprobe_args *args);
int modprobe_show_symbols(const char *path, enum modrig_symbol_kind kind);

/* As modrig_plan_run() with cli_event(), but the steps are printed as JSON. */
int modprobe_json_steps(struct modrig_tree *tree, const struct modrig_plan *plan,
			struct modrig_load_options options, struct modrig_error *err);

/* Prints the modules that each request resolved to. */
void modprobe_json_requests(const struct modrig_plan *plan);
