#include "base/findings.h"
#include "base/limits.h"
#include "base/pool.h"
#include "depgen/indexes.h"

#define NOT_PRINTED 0

/*
 * Dearest first, which suits the threads. It is also the order of renaming: modules.dep comes last
 * because its date vouches for the rest.
 */
static const struct {
	const char *name;
	int (*draft)(struct draft *draft);
	unsigned print_position;
} outputs[] = {
	{ "modules.alias.bin", draft_alias_bin, NOT_PRINTED },
	{ "modules.symbols.bin", draft_symbols_bin, NOT_PRINTED },
	{ "modules.dep.bin", draft_dep_bin, NOT_PRINTED },
	{ "modules.alias", draft_alias, 2 },
	{ "modules.symbols", draft_symbols, 5 },
	{ "modules.devname", draft_devname, 6 },
	{ "modules.softdep", draft_softdep, 3 },
	{ "modules.weakdep", draft_weakdep, 4 },
	{ "modules.builtin.bin", draft_builtin_bin, NOT_PRINTED },
	{ "modules.builtin.alias.bin", draft_builtin_alias_bin, NOT_PRINTED },
	{ "modules.dep", draft_dep, 1 },
};

/* Findings wait here, so that they reach the caller in one order and on its own thread. */
struct outcome {
	struct arena arena;
	struct findings findings;
	int status;
	struct modrig_error error;
};

struct emission {
	const struct depgen *run;
	struct replacement *set;
	struct outcome outcomes[COUNT_OF(outputs)];
};

int depgen_index_files(struct depgen *run, const char *directory, struct replacement *out,
		       struct modrig_error *err)
{
	struct replacement_file *files =
		arena_array(&run->arena, COUNT_OF(outputs), sizeof(*files));

	if (!files)
		return fail_memory(err);
	for (size_t i = 0; i < COUNT_OF(outputs); i++)
		files[i].name = outputs[i].name;
	*out = (struct replacement){
		.directory = directory, .files = files, .count = COUNT_OF(outputs), .mode = 0644
	};
	return 0;
}

static void emit_one(void *data, size_t index, unsigned thread)
{
	struct emission *job = data;
	const struct modrig_depmod_options *options = &job->run->options;
	struct outcome *outcome = &job->outcomes[index];
	struct draft draft = { .run = job->run,
			       .name = outputs[index].name,
			       .reporter = { findings_keep, &outcome->findings } };

	outcome->findings.arena = &outcome->arena;

	struct text *contents = &draft.contents;
	int status = outputs[index].draft(&draft);

	(void)thread;
	if (status == 0 && (draft.arena.failed || contents->failed || outcome->arena.failed))
		status = fail_memory(&draft.error);
	if (status == 0 && contents->size > LIMIT_TEXT_BYTES)
		status = fail(&draft.error, EFBIG, "%s would be larger than the limit of %u MiB",
			      draft.name, LIMIT_TEXT_BYTES >> 20);
	if (status == 0 && job->set)
		status = replacement_write(job->set, index, contents->data, contents->size,
					   &draft.error);
	else if (status == 0)
		options->print(options->data, text_string(contents));
	outcome->status = status;
	outcome->error = draft.error;
	text_release(contents);
	arena_release(&draft.arena);
}

static void print_all(struct emission *job)
{
	for (unsigned position = 1; position <= COUNT_OF(outputs); position++) {
		for (size_t i = 0; i < COUNT_OF(outputs); i++) {
			if (outputs[i].print_position == position)
				emit_one(job, i, 0);
		}
	}
}

int depgen_emit(struct depgen *run, struct replacement *set, struct modrig_error *err)
{
	struct emission job = { .run = run, .set = set };
	int status = 0;

	if (set)
		pool_run(COUNT_OF(outputs), run->threads, emit_one, &job);
	else
		print_all(&job);
	for (size_t i = 0; i < COUNT_OF(outputs); i++) {
		struct outcome *outcome = &job.outcomes[i];

		for (size_t k = 0; k < outcome->findings.all.count && !outcome->arena.failed; k++) {
			const struct modrig_finding *finding = outcome->findings.all.items[k];

			report(&run->tree->reporter, *finding, "%s", finding->message);
		}
		if (status == 0 && outcome->status < 0)
			status = fail_with(err, &outcome->error);
		arena_release(&outcome->arena);
	}
	return status;
}
