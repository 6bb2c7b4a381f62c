#include "check/param_module.h"

#include "tree/info.h"

int param_module_read(struct param_judge *judge, struct modrig_tree *tree,
		      const struct modrig_module *module, struct modrig_image *image,
		      struct modrig_error *err)
{
	struct bytes records;
	int status;

	judge->module = module->name;
	judge->declared = (struct declarations){ 0 };
	if (module->path && !module->builtin) {
		status = info_open(module, image, judge->arena, err);
		return status < 0 ? status : declarations_read(image, &judge->declared, err);
	}
	/* Nothing says how wide this kernel's long is, so the wider one is allowed. */
	status = info_builtin_records(tree, module->name, judge->arena, &records, err);
	if (status == 0)
		declarations_from_records(records, true, judge->arena, &judge->declared);
	return status < 0 ? status : arena_check(judge->arena, err);
}

void param_module_warn_builtin(const struct param_judge *judge,
			       const struct modrig_setting *setting)
{
	struct modrig_finding finding = {
		.level = judge->level,
		.kind = "builtin-options",
		.origin = setting->origin,
		.module = judge->module,
		.advice = arena_printf(judge->arena, "put %s.%s on the kernel command line",
				       judge->module, setting->text),
	};

	report(judge->reporter, finding,
	       "parameter '%s' of %s has no effect: the module is built in", setting->name,
	       judge->module);
}
