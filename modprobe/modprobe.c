#include "modprobe/modprobe.h"

static int act(struct modrig_tree *tree, const struct modprobe_args *args)
{
	struct modrig_load_options options = args->load;
	const char *one_name[] = { args->operands[0], NULL };
	bool only_names = args->all || options.flags & MODRIG_REMOVE;
	const struct modrig_plan *plan;
	struct modrig_error err;

	if (args->show_depends)
		options.flags |= MODRIG_DRY_RUN | MODRIG_IGNORE_LOADED;
	if (args->all || cli_is_quiet())
		options.flags |= MODRIG_KEEP_GOING;

	struct cli_events events = { .show_steps = (args->verbose && !cli_is_quiet()) ||
						   args->show_depends,
				     .is_dry_run = options.flags & MODRIG_DRY_RUN,
				     .show_tolerated = args->verbose,
				     .refusal_level = args->all ? CLI_WARNING : CLI_FATAL };

	options.arguments = only_names ? NULL : cli_list(args->operands + 1);
	options.event = cli_event;
	options.data = &events;
	if (modrig_plan_make(tree, only_names ? cli_list(args->operands) : one_name, &options,
			     &plan, &err) < 0)
		return cli_fail(&err);

	int status = WITH_COMMANDS && args->json ? modprobe_json_steps(tree, plan, options, &err)
						 : modrig_plan_run(tree, plan, &options, &err);

	modrig_free(plan);
	return cli_events_status(&events, status, &err);
}

static int dispatch(struct modrig_tree *tree, const struct modprobe_args *args)
{
	if (args->json && args->mode != MODE_RESOLVE &&
	    !(args->mode == MODE_ACT && args->show_depends)) {
		cli_message(CLI_ERROR, "--json needs -D or -R. See -h.");
		return EXIT_FAILURE;
	}
	if (args->mode == MODE_CONFIG)
		return modprobe_show_config(tree);
	if (args->mode == MODE_LIST)
		return modprobe_list(tree, args);
	if (!args->operands[0]) {
		cli_message(CLI_ERROR, "missing parameters. See -h.");
		return EXIT_FAILURE;
	}
	if (args->mode == MODE_RESOLVE)
		return modprobe_resolve(tree, args);
	if (args->mode == MODE_VERSIONS)
		return modprobe_show_symbols(args->operands[0], MODRIG_SYMBOLS_VERSIONS);
	if (args->mode == MODE_EXPORTS)
		return modprobe_show_symbols(args->operands[0], MODRIG_SYMBOLS_EXPORTS);
	return act(tree, args);
}

int modprobe_main(int argc, char **argv)
{
	struct modprobe_args args = { 0 };
	int status = modprobe_parse(argc, argv, &args);

	if (status == MODPROBE_GO_ON) {
		struct modrig_tree *tree = cli_open_tree(args.tree);

		status = tree ? dispatch(tree, &args) : EXIT_FAILURE;
		modrig_tree_close(tree);
	}
	modprobe_release(&args);
	return status;
}
