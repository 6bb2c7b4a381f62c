#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "base/pool.h"
#include "base/str.h"
#include "depgen/cache.h"
#include "depgen/depgen.h"
#include "format/codec_window.h"
#include "format/records.h"
#include "sys/memory.h"

/* The rest is for one large module, the facts, the indexes and the page cache. */
#define BUDGET_FRACTION 4
#define SMALLEST_SHARE_BYTES (4U << 20)
#define USUAL_RATIO 8 /* For a file whose decoded size is not known. */

struct task {
	struct depgen_module *module;
	uint64_t size;      /* Of a compressed file, which tells its cost; else 0. */
	uint64_t remaining; /* The cost of this task and all after it. */
};

struct failure {
	int status;
	const char *message;
};

struct worker {
	struct modrig_image image;
	struct text facts;
};

struct extraction {
	struct depgen *run;
	struct task *tasks;
	size_t first_task; /* Of the loop that is running. */
	struct worker *workers;
	unsigned threads;
	struct failure *failures; /* By module, as are @items. */

	struct cache cache;
	struct cache_item *items;
	atomic_bool has_news;

	/*
	 * Each thread may keep buffers of @share bytes. Larger modules are decoded one by one, and
	 * those larger than the whole @budget through a window, which takes several passes.
	 */
	uint64_t budget, share;
	pthread_mutex_t large_lock;

	pthread_t caller;
	uint64_t total_cost;
};

static int extract_facts(const struct extraction *job, struct worker *worker, struct arena *arena,
			 struct bytes *out, struct modrig_error *err)
{
	struct text *facts = &worker->facts;
	int status = facts_extract(&worker->image, job->run->options.symvers, facts, err);

	if (status < 0)
		return status;

	const char *copy = arena_copy(arena, facts->data, facts->size);

	if (!copy)
		return fail_memory(err);
	*out = (struct bytes){ (const uint8_t *)copy, facts->size };
	return 0;
}

/* The decoder's window can grow as large as its output. */
static bool fits_in_share(const struct extraction *job, uint64_t decoded_size)
{
	return decoded_size <= job->share / 2;
}

static int decode_in_budget(struct extraction *job, struct worker *worker, struct bytes file,
			    struct arena *arena, struct bytes *out, struct modrig_error *err)
{
	struct modrig_image *image = &worker->image;
	struct codec_window window;
	uint64_t size = codec_size_hint(file);
	int status = 0;

	if (!size)
		size = (uint64_t)file.size * USUAL_RATIO;
	if (fits_in_share(job, size))
		return extract_facts(job, worker, arena, out, err);
	pthread_mutex_lock(&job->large_lock);
	if (size > job->budget) {
		status = codec_window_open(&window, &image->decoder, image->file.name, file,
					   &image->contents, err);
		image->is_decoded = true;
	}
	if (status == 0)
		status = extract_facts(job, worker, arena, out, err);
	image_release(image);
	pthread_mutex_unlock(&job->large_lock);
	return status;
}

static int extract_compressed(struct extraction *job, struct worker *worker,
			      struct depgen_module *module, struct arena *arena,
			      struct modrig_error *err)
{
	struct cache_item *item = job->cache.directory ? &job->items[module->index] : NULL;
	struct bytes file;
	int status = image_read_file(&worker->image, &file, err);

	if (status < 0)
		return status;
	if (item)
		item->key = cache_key_of(file, job->run->options.symvers);
	if (!item || !cache_find(&job->cache, item->key, arena, &module->facts)) {
		status = decode_in_budget(job, worker, file, arena, &module->facts, err);
		if (status == 0)
			job->has_news = true;
	}
	if (item)
		item->facts = module->facts;
	return status;
}

static void run_task(void *data, size_t index, unsigned thread)
{
	struct extraction *job = data;
	const struct modrig_depmod_options *options = &job->run->options;
	const struct task *task = &job->tasks[job->first_task + index];
	struct depgen_module *module = task->module;
	struct worker *worker = &job->workers[thread];
	struct arena *arena = &job->run->thread_arenas[thread];
	struct modrig_image *image = &worker->image;
	struct modrig_error problem;

	if (options->progress && pthread_equal(pthread_self(), job->caller))
		options->progress(options->data, job->total_cost - task->remaining,
				  job->total_cost);

	int status = image_open(image, job->run->directory_fd, module->file, &problem);

	/* A missing codec is a failure whatever the cache holds. */
	if (status == 0 && image->codec != CODEC_NONE && codec_is_built_in(image->codec))
		status = extract_compressed(job, worker, module, arena, &problem);
	else if (status == 0)
		status = extract_facts(job, worker, arena, &module->facts, &problem);
	image_close(image);
	if (status < 0)
		job->failures[module->index] =
			(struct failure){ status, arena_strdup(arena, problem.message) };
}

static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left;
	const struct task *b = right;

	return (a->size < b->size) - (a->size > b->size);
}

/* Largest first, so that no thread is left alone at the end. Returns whether any is compressed. */
static bool plan_tasks(struct extraction *job)
{
	const struct list *modules = &job->run->modules;
	bool any_compressed = false;
	struct stat about;

	LIST_EACH(struct depgen_module *, module, modules) {
		struct task *task = &job->tasks[module->index];

		*task = (struct task){ .module = module };
		if (!str_ends_with(module->file, ".ko") &&
		    fstatat(job->run->directory_fd, module->file, &about, 0) == 0) {
			task->size = (uint64_t)about.st_size;
			any_compressed = true;
		}
	}
	if (any_compressed)
		qsort(job->tasks, modules->count, sizeof(*job->tasks), compare_tasks);
	for (size_t i = modules->count; i-- > 0;)
		job->tasks[i].remaining = job->total_cost += job->tasks[i].size + 1;
	return any_compressed;
}

static void share_memory(struct extraction *job)
{
	uint64_t budget = memory_available() / BUDGET_FRACTION;

	if (job->threads > budget / SMALLEST_SHARE_BYTES + 1)
		job->threads = (unsigned)(budget / SMALLEST_SHARE_BYTES + 1);
	job->budget = budget;
	job->share = budget / job->threads;
}

/* A corrupt module is listed without dependencies, as package scripts expect. */
static int report_module(struct depgen *run, const struct depgen_module *module,
			 struct failure failure, struct modrig_error *err)
{
	const struct reporter *reporter = &run->tree->reporter;
	const char *directory = module->file[0] == '/' ? "" : run->tree->directory;
	const char *slash = module->file[0] == '/' ? "" : "/";
	struct bytes refused = facts_part(module->facts, FACT_REFUSED);

	if (failure.status == -ENOMEM || (failure.status < 0 && !failure.message))
		return fail(err, ENOMEM, "out of memory while reading " MODULE_PATH_FORMAT,
			    MODULE_PATH(run, module));
	if (failure.status < 0 && failure.status != -ENOEXEC)
		return fail(err, -failure.status, "%s%s%s", directory, slash, failure.message);
	if (failure.status < 0) {
		depgen_report(reporter, ERROR, "corrupt-module", module->name,
			      "failed to load symbols from %s%s%s", directory, slash,
			      failure.message);
		run->fault_count++;
	}
	for (const char *text; (text = records_next(&refused)); run->fault_count++)
		depgen_report(reporter, WARNING, "unsafe-text", module->name,
			      MODULE_PATH_FORMAT ": ignoring '%s', which would break an index line",
			      MODULE_PATH(run, module), text);
	return 0;
}

static void run_tasks(struct extraction *job, struct arena *scratch)
{
	const struct modrig_depmod_options *options = &job->run->options;
	size_t count = job->run->modules.count;
	size_t large = 0;
	bool any_compressed = plan_tasks(job);

	if (any_compressed)
		share_memory(job);
	cache_open(&job->cache,
		   any_compressed && !options->no_cache ? cache_directory(scratch) : NULL);
	/* Those that look too large for a share go first and alone, while little else is held. */
	while (large < count && !fits_in_share(job, job->tasks[large].size * USUAL_RATIO))
		large++;
	pool_run(large, 1, run_task, job);
	job->first_task = large;
	pool_run(count - large, job->threads, run_task, job);
	for (unsigned i = 0; i < job->threads; i++) {
		image_release(&job->workers[i].image);
		text_release(&job->workers[i].facts);
	}
	if (options->progress)
		options->progress(options->data, job->total_cost, job->total_cost);
	if (job->has_news)
		cache_save(&job->cache, job->items, count, LIMIT_CACHE_BYTES);
	cache_close(&job->cache);
}

int depgen_extract(struct depgen *run, struct modrig_error *err)
{
	size_t count = run->modules.count;
	struct arena scratch = { 0 };
	struct extraction job = {
		.run = run,
		.tasks = arena_array(&scratch, count, sizeof(*job.tasks)),
		.workers = arena_array(&scratch, run->threads, sizeof(*job.workers)),
		.threads = run->threads,
		.failures = arena_array(&scratch, count, sizeof(*job.failures)),
		.items = arena_array(&scratch, count, sizeof(*job.items)),
		.share = UINT64_MAX,
		.large_lock = PTHREAD_MUTEX_INITIALIZER,
		.caller = pthread_self(),
	};
	int status = arena_check(&scratch, err);

	if (status == 0)
		run_tasks(&job, &scratch);
	for (size_t i = 0; i < count && status == 0; i++)
		status = report_module(run, run->modules.items[i], job.failures[i], err);
	arena_release(&scratch);
	return status;
}
