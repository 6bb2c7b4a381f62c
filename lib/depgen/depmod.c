/* The run as a whole. */
#include <fcntl.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/options.h"
#include "base/pool.h"
#include "depgen/depgen.h"
#include "sys/file.h"

int depgen_open(struct depgen *run, const struct modrig_tree *tree,
		const struct modrig_depmod_options *options, struct modrig_error *err)
{
	*run = (struct depgen){ .tree = tree, .directory_fd = -1 };

	int status = options_copy(&run->options, sizeof(run->options), options, err);

	if (status < 0)
		return status;
	run->threads = run->options.threads ? run->options.threads : pool_cpus();
	if (run->threads > LIMIT_THREADS)
		run->threads = LIMIT_THREADS;
	run->directory_fd = open(tree->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (run->directory_fd < 0) {
		int code = errno;

		return fail(err, code, "could not open directory %s: %s", tree->directory,
			    strerror(code));
	}
	run->thread_arenas = arena_array(&run->arena, run->threads, sizeof(struct arena));
	return arena_check(&run->arena, err);
}

void depgen_close(struct depgen *run)
{
	for (unsigned i = 0; run->thread_arenas && i < run->threads; i++)
		arena_release(&run->thread_arenas[i]);
	arena_release(&run->arena);
	if (run->directory_fd >= 0)
		close(run->directory_fd);
}

static int generate(struct depgen *run, struct replacement *set, struct modrig_error *err)
{
	int status = depgen_scan(run, NULL, NULL, err);

	if (status == 0)
		status = depgen_extract(run, err);
	if (status == 0)
		status = depgen_resolve(run, err);
	if (status == 0)
		status = depgen_verify(run, err);
	if (status == 0)
		status = depgen_order(run, err);
	return status < 0 ? status : depgen_emit(run, set, err);
}

/* The lock covers the scan too, so that the last run to finish has seen the latest tree. */
static int generate_files(struct depgen *run, struct replacement *set, struct modrig_error *err)
{
	int status = run->options.output ? directory_make(set->directory, 0755, err) : 0;

	if (status == 0)
		status = replacement_begin(set, err);
	if (status == 0)
		status = generate(run, set, err);
	if (status == 0)
		status = replacement_commit(
			set, run->options.threads ? run->threads : (unsigned)set->count, err);
	replacement_end(set);
	return status;
}

int depgen_run(struct depgen *run, struct modrig_error *err)
{
	const struct modrig_depmod_options *options = &run->options;
	struct replacement set;
	int status = depgen_index_files(
		run, options->output ? options->output : run->tree->directory, &set, err);

	if (status < 0 || (options->only_if_stale && depgen_is_fresh(run, &set)))
		return status;
	return options->print ? generate(run, NULL, err) : generate_files(run, &set, err);
}

int modrig_depmod(struct modrig_tree *tree, const struct modrig_depmod_options *options,
		  struct modrig_error *err)
{
	struct depgen run;
	int status = depgen_open(&run, tree, options, err);

	if (status == 0)
		status = depgen_run(&run, err);
	depgen_close(&run);
	return status;
}
