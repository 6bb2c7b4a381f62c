/* Information on many modules: read side by side, a batch at a time, and delivered in order. */
#include <fcntl.h>
#include <sys/stat.h>

#include "base/options.h"
#include "base/pool.h"
#include "base/str.h"
#include "format/name.h"
#include "sys/file.h"
#include "tree/info.h"
#include "tree/lookup.h"

#define BATCH_JOBS 512
#define MOST_WORKERS 8    /* Each may hold a whole decoded module. */
#define JOBS_PER_THREAD 4 /* With fewer, starting a thread costs more than it saves. */

struct job {
	/* Has a module's suffix, so it is read at once, without asking whether it is a file. */
	bool is_presumed_file;
	struct modrig_module module;
	struct modrig_info info;
	int status;
	const char *failure;
};

struct worker {
	struct modrig_image image;
	struct arena arena;
} __attribute__((aligned(64))); /* No two share a cache line. */

struct batch {
	struct modrig_tree *tree;
	const struct modrig_info_options *options;
	struct arena arena;
	struct list jobs;
	struct worker workers[MOST_WORKERS];
	struct modrig_error first_failure;
};

static void deliver(struct batch *batch, const struct modrig_info *info,
		    const struct modrig_error *failure)
{
	if (failure && !batch->first_failure.code)
		batch->first_failure = *failure;
	batch->options->visit(batch->options->data, info, failure);
}

static struct job *add_job(struct batch *batch, struct list *jobs)
{
	struct job *job = arena_new(&batch->arena, struct job);

	return list_add(&batch->arena, jobs, job) ? job : NULL;
}

static int find_by_glob(struct batch *batch, const char *glob, struct list *modules,
			struct modrig_error *err)
{
	int status = tree_list(batch->tree, glob, NULL, &batch->arena, modules, err);

	for (size_t i = 0; i < modules->count && status == 0; i++)
		status = tree_describe(batch->tree, modules->items[i], &batch->arena, NULL, err);
	return status;
}

/* Adds a job for each module that @request names, or one that has already failed. */
static void look_up(struct batch *batch, struct list *jobs, const char *request)
{
	bool names_only = batch->options->names_only;
	unsigned flags = MODRIG_LOOKUP_NO_CONFIG | (names_only ? MODRIG_LOOKUP_NO_ALIASES : 0);
	struct list modules = { 0 };
	struct modrig_error err;
	enum modrig_match match;
	struct job *job;
	int status = name_suffix(request) && strchr(request, '/')
			     ? 0
			     : tree_lookup(batch->tree, request, flags, &batch->arena, &modules,
					   &match, &err);

	/* As with BusyBox, a name may be a glob. */
	if (status == 0 && !modules.count && strpbrk(request, "*?[") && !strpbrk(request, ":/"))
		status = find_by_glob(batch, request, &modules, &err);
	if (status == 0 && !modules.count)
		status = fail(&err, ENOENT, "Module %s%s not found.", names_only ? "name " : "",
			      request);
	if (status < 0 && (job = add_job(batch, jobs))) {
		job->status = status;
		job->failure = arena_strdup(&batch->arena, err.message);
	}
	LIST_EACH(const struct modrig_module *, module, &modules) {
		if (status == 0 && (job = add_job(batch, jobs)))
			job->module = *module;
	}
}

static void add_request(struct batch *batch, const char *request)
{
	struct job *job;

	if (batch->options->names_only || !name_suffix(request)) {
		look_up(batch, &batch->jobs, request);
	} else if ((job = add_job(batch, &batch->jobs))) {
		job->is_presumed_file = true;
		job->module.path = request;
	}
}

/* The file's name is known without reading it. */
static int find_file(struct job *job, struct arena *arena, struct modrig_error *err)
{
	const char *path = job->module.path;
	struct stat about;
	int status = 0;

	if (!job->is_presumed_file)
		status = tree_locate(arena, &path, err);
	else if (stat(path, &about) < 0)
		status = fail_errno(err, path);
	else if (S_ISDIR(about.st_mode))
		status = fail_system(err, EISDIR, path);
	return status < 0 ? status : info_identify(path, arena, &job->info, err);
}

static int read_job(const struct batch *batch, struct job *job, struct worker *worker,
		    struct modrig_error *err)
{
	const char *field = batch->options->field;

	if (job->module.path && field && str_equal(field, "filename"))
		return find_file(job, &worker->arena, err);
	if (!job->is_presumed_file)
		return info_of_module(batch->tree, &job->module, field, &worker->image,
				      &worker->arena, &job->info, err);

	int status = image_open(&worker->image, AT_FDCWD, job->module.path, err);

	if (status == 0)
		status = info_of_image(&worker->image, field, &worker->arena, &job->info, err);
	image_close(&worker->image);
	return status;
}

static void run_job(const struct batch *batch, struct job *job, struct worker *worker)
{
	struct modrig_error err;

	if (job->status < 0)
		return;
	job->status = read_job(batch, job, worker, &err);
	if (job->status < 0)
		job->failure = arena_strdup(&worker->arena, err.message);
}

static void work(void *data, size_t index, unsigned worker)
{
	struct batch *batch = data;

	run_job(batch, batch->jobs.items[index], &batch->workers[worker]);
}

static void deliver_job(struct batch *batch, const struct job *job)
{
	struct modrig_error failure;

	if (job->status < 0)
		error_set(&failure, -job->status, "%s",
			  job->failure ? job->failure : "out of memory");
	deliver(batch, job->info.name ? &job->info : NULL, job->status < 0 ? &failure : NULL);
}

static void finish_job(struct batch *batch, const struct job *job)
{
	struct list instead = { 0 };

	if (job->is_presumed_file && (file_is_absent(job->status) || job->status == -EISDIR))
		look_up(batch, &instead, job->module.path);
	else
		deliver_job(batch, job);
	LIST_EACH(struct job *, other, &instead) {
		run_job(batch, other, &batch->workers[0]);
		deliver_job(batch, other);
	}
}

static void run_batch(struct batch *batch)
{
	size_t threads = batch->jobs.count / JOBS_PER_THREAD;
	unsigned cpus = threads > 1 ? pool_cpus() : 1;
	struct modrig_error failure;

	threads = threads < cpus ? threads : cpus;
	pool_run(batch->jobs.count, threads < MOST_WORKERS ? (unsigned)threads : MOST_WORKERS, work,
		 batch);
	LIST_EACH(const struct job *, job, &batch->jobs)
		finish_job(batch, job);
	if (arena_check(&batch->arena, &failure) < 0)
		deliver(batch, NULL, &failure);
	batch->jobs = (struct list){ 0 };
	arena_reset(&batch->arena);
	for (size_t i = 0; i < MOST_WORKERS; i++)
		arena_reset(&batch->workers[i].arena);
}

int modrig_info_each(struct modrig_tree *tree, const char *const *requests,
		     const struct modrig_info_options *given, struct modrig_error *err)
{
	struct modrig_info_options options;
	struct batch batch = { .tree = tree, .options = &options };

	if (options_copy(&options, sizeof(options), given, &batch.first_failure) < 0)
		return fail_with(err, &batch.first_failure);
	if (!options.visit)
		return fail(err, EINVAL, "no function to receive the information");
	while (*requests) {
		while (*requests && batch.jobs.count < BATCH_JOBS)
			add_request(&batch, *requests++);
		run_batch(&batch);
	}
	arena_release(&batch.arena);
	for (size_t i = 0; i < MOST_WORKERS; i++) {
		image_release(&batch.workers[i].image);
		arena_release(&batch.workers[i].arena);
	}
	return batch.first_failure.code ? fail_with(err, &batch.first_failure) : 0;
}
