#include "base/pool.h"
#include "depgen/depgen.h"

#define MODULES_PER_TASK 64

struct resolver {
	uint32_t *last_user; /* By module: one more than the index of the last to need it. */
	struct depgen_dependency *needs;
};

struct resolution {
	struct depgen *run;
	struct resolver *resolvers;
};

static void add_exports(struct depgen *run, struct depgen_module *module)
{
	struct bytes exports = facts_part(module->facts, FACT_EXPORTS);
	struct modrig_symbol symbol;

	while (facts_next_symbol(&exports, &symbol)) {
		struct depgen_export *export = arena_new(&run->arena, struct depgen_export);

		if (!list_add(&run->arena, &run->exports, export))
			return;
		symbol.name = depgen_symbol_name(run, symbol.name);
		*export = (struct depgen_export){ .symbol = symbol, .module = module };
	}
}

static void index_exports(struct depgen *run)
{
	table_reserve(&run->arena, &run->exports_by_name, run->exports.count * 3 / 2);
	LIST_EACH(struct depgen_export *, export, &run->exports) {
		void **place = table_place(&run->arena, &run->exports_by_name, export->symbol.name,
					   strlen(export->symbol.name));

		if (!place)
			return;
		if (*place)
			((struct depgen_export *)*place)->is_displaced = true;
		*place = export;
	}
}

static void resolve_module(const struct depgen *run, struct resolver *resolver,
			   struct depgen_module *module, struct arena *arena)
{
	struct bytes imports = facts_part(module->facts, FACT_IMPORTS);
	struct modrig_symbol symbol;
	uint32_t count = 0;

	resolver->last_user[module->index] = module->index + 1;
	while (facts_next_symbol(&imports, &symbol)) {
		const char *name = depgen_import_name(run, symbol.name);
		size_t length = (size_t)((const char *)imports.data - 1 - name);
		const struct depgen_export *export =
			table_find(&run->exports_by_name, name, length);

		if (export && resolver->last_user[export->module->index] != module->index + 1) {
			resolver->last_user[export->module->index] = module->index + 1;
			resolver->needs[count++] =
				(struct depgen_dependency){ export->module, export->symbol.name };
		}
	}
	module->needs = arena_array(arena, count, sizeof(*module->needs));
	if (module->needs) {
		memcpy(module->needs, resolver->needs, count * sizeof(*module->needs));
		module->need_count = count;
	}
}

static void run_task(void *data, size_t task, unsigned thread)
{
	struct resolution *job = data;
	const struct list *modules = &job->run->modules;
	struct resolver *resolver = &job->resolvers[thread];
	struct arena *arena = &job->run->thread_arenas[thread];
	size_t end = (task + 1) * MODULES_PER_TASK;

	if (!resolver->last_user) {
		resolver->last_user = arena_array(arena, modules->count, sizeof(uint32_t));
		resolver->needs = arena_array(arena, modules->count, sizeof(*resolver->needs));
	}
	for (size_t i = task * MODULES_PER_TASK; i < end && i < modules->count && !arena->failed;
	     i++)
		resolve_module(job->run, resolver, modules->items[i], arena);
}

static void announce_needs(struct depgen *run, const struct depgen_module *module)
{
	const char *path = arena_printf(&run->arena, MODULE_PATH_FORMAT, MODULE_PATH(run, module));

	for (uint32_t i = 0; path && i < module->need_count; i++) {
		const struct depgen_dependency *need = &module->needs[i];
		const char *owner = arena_printf(&run->arena, MODULE_PATH_FORMAT,
						 MODULE_PATH(run, need->module));

		if (owner)
			run->options.dependency(run->options.data, path, need->symbol, owner);
	}
}

int depgen_resolve(struct depgen *run, struct modrig_error *err)
{
	struct resolution job = { run,
				  arena_array(&run->arena, run->threads, sizeof(*job.resolvers)) };

	LIST_EACH(struct depgen_module *, module, &run->modules)
		add_exports(run, module);
	index_exports(run);
	if (run->arena.failed)
		return fail_memory(err);
	pool_run(run->modules.count / MODULES_PER_TASK + 1, run->threads, run_task, &job);
	for (unsigned i = 0; i < run->threads; i++)
		run->arena.failed |= run->thread_arenas[i].failed;
	for (size_t i = 0; run->options.dependency && i < run->modules.count; i++)
		announce_needs(run, run->modules.items[i]);
	return arena_check(&run->arena, err);
}
