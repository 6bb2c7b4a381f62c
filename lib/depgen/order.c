/*
 * Every line of modules.dep is sorted by one numbering in which a module comes before all that it
 * needs. Making that numbering with a stack, in module order, gives the same bytes as kmod.
 */
#include <stdlib.h>

#include "base/limits.h"
#include "depgen/depgen.h"

struct place {
	uint32_t users; /* Those not yet numbered. */
	uint32_t depth; /* Of the longest chain of users above it. */
	uint32_t number;
};

struct numbered {
	struct depgen_module *module;
	uint32_t *closure; /* Ascending numbers. */
	uint32_t closure_count;
	uint32_t last_user; /* One more than the number of the last closure to hold it. */
	size_t path_length;
};

struct ordering {
	struct depgen *run;
	struct arena scratch;
	struct place *places; /* By index. */
	struct numbered *numbered;
	uint32_t *stack, *direct; /* Each has room for all modules. */
	uint64_t text_bytes;
};

static int number_modules(struct ordering *job, struct modrig_error *err)
{
	const struct list *modules = &job->run->modules;
	uint32_t height = 0;
	uint32_t count = 0;

	LIST_EACH(const struct depgen_module *, module, modules) {
		for (uint32_t i = 0; i < module->need_count; i++)
			job->places[module->needs[i].module->index].users++;
	}
	for (uint32_t index = 0; index < modules->count; index++) {
		if (!job->places[index].users)
			job->stack[height++] = index;
	}
	while (height) {
		struct depgen_module *module = modules->items[job->stack[--height]];
		struct place *place = &job->places[module->index];

		if (place->depth >= LIMIT_DEPENDENCY_DEPTH)
			return fail(err, E2BIG,
				    "%s is in a chain of dependencies longer than the limit of %u",
				    module->name, LIMIT_DEPENDENCY_DEPTH);
		place->number = count;
		job->numbered[count++] =
			(struct numbered){ .module = module, .path_length = strlen(module->path) };
		for (uint32_t i = 0; i < module->need_count; i++) {
			uint32_t index = module->needs[i].module->index;
			struct place *below = &job->places[index];

			if (below->depth <= place->depth)
				below->depth = place->depth + 1;
			if (--below->users == 0)
				job->stack[height++] = index;
		}
	}
	return count < modules->count ? depgen_report_cycles(job->run, err) : 0;
}

static int compare_numbers(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left;
	uint32_t b = *(const uint32_t *)right;

	return (a > b) - (a < b);
}

/* Leaves the closure of the module @number in the stack, and returns its size. */
static uint32_t gather_closure(struct ordering *job, uint32_t number)
{
	const struct depgen_module *module = job->numbered[number].module;
	uint32_t count = 0;
	uint32_t runs = 0;

	for (uint32_t i = 0; i < module->need_count; i++)
		job->direct[i] = job->places[module->needs[i].module->index].number;
	/* Users first: whatever one of them has brought in needs no second look. */
	qsort(job->direct, module->need_count, sizeof(*job->direct), compare_numbers);
	for (uint32_t i = 0; i < module->need_count; i++) {
		const struct numbered *need = &job->numbered[job->direct[i]];

		if (need->last_user == number + 1)
			continue;
		runs++;
		job->stack[count++] = job->direct[i];
		for (uint32_t k = 0; k < need->closure_count; k++) {
			struct numbered *further = &job->numbered[need->closure[k]];

			if (further->last_user != number + 1)
				job->stack[count++] = need->closure[k];
			further->last_user = number + 1;
		}
	}
	if (runs > 1)
		qsort(job->stack, count, sizeof(*job->stack), compare_numbers);
	return count;
}

static size_t line_size(const struct ordering *job, const struct numbered *user)
{
	size_t size = user->path_length + sizeof(":");

	for (uint32_t i = 0; i < user->closure_count && size <= LIMIT_TEXT_BYTES; i++)
		size += 1 + job->numbered[user->closure[i]].path_length;
	return size;
}

static int close_over(struct ordering *job, uint32_t number, struct modrig_error *err)
{
	struct numbered *user = &job->numbered[number];
	uint32_t count = gather_closure(job, number);

	user->closure = arena_array(&job->scratch, count, sizeof(*user->closure));
	if (!user->closure)
		return fail_memory(err);
	memcpy(user->closure, job->stack, count * sizeof(*user->closure));
	user->closure_count = count;
	job->text_bytes += line_size(job, user);
	if (job->text_bytes > LIMIT_TEXT_BYTES)
		return fail(err, EFBIG, "modules.dep would be larger than the limit of %u MiB",
			    LIMIT_TEXT_BYTES >> 20);
	return 0;
}

/* Writes at @at, and returns the end. */
static char *write_line(struct ordering *job, const struct numbered *user, char *at)
{
	struct depgen_module *module = user->module;

	if (job->places[module->index].depth && strchr(module->path, ' '))
		depgen_report(&job->run->tree->reporter, ERROR, "bad-path", module->name,
			      "the modules that need '%s' will not load, as its path has a space",
			      module->path);
	module->line = at;
	at = mempcpy(at, module->path, user->path_length);
	*at++ = ':';
	for (uint32_t i = 0; i < user->closure_count; i++) {
		const struct numbered *need = &job->numbered[user->closure[i]];

		*at++ = ' ';
		at = mempcpy(at, need->module->path, need->path_length);
	}
	*at++ = '\0';
	return at;
}

int depgen_order(struct depgen *run, struct modrig_error *err)
{
	uint32_t count = (uint32_t)run->modules.count;
	struct ordering job = { .run = run };

	job.places = arena_array(&job.scratch, count, sizeof(*job.places));
	job.numbered = arena_array(&job.scratch, count, sizeof(*job.numbered));
	job.stack = arena_array(&job.scratch, count, sizeof(*job.stack));
	job.direct = arena_array(&job.scratch, count, sizeof(*job.direct));

	int status = job.scratch.failed ? fail_memory(err) : number_modules(&job, err);

	for (uint32_t number = count; status == 0 && number-- > 0;)
		status = close_over(&job, number, err);

	char *at = status == 0 ? arena_bytes(&run->arena, (size_t)job.text_bytes) : NULL;

	for (uint32_t number = 0; at && number < count; number++)
		at = write_line(&job, &job.numbered[number], at);
	arena_release(&job.scratch);
	return status < 0 ? status : arena_check(&run->arena, err);
}
