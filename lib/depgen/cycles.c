/*
 * Finds the groups of modules that all need one another, by Tarjan's algorithm, and shows one loop
 * of each. A group can have exponentially many loops; this takes linear time and no stack.
 */
#include "depgen/depgen.h"

#define NAMES_SHOWN_BYTES 1500

struct vertex {
	const struct depgen_module *module;
	struct vertex *caller;  /* In the search. */
	struct vertex *beneath; /* On the stack of those without a group. */
	struct vertex *group;   /* Its first vertex. */
	struct vertex *onward;  /* In the loop that is shown. */
	uint32_t found, lowest; /* From 1. */
	uint32_t next_need;
};

struct search {
	struct depgen *run;
	struct vertex *vertices;
	struct vertex *top;
	uint32_t found;
	size_t in_cycles;
};

static struct vertex *needed(const struct search *search, const struct vertex *vertex, uint32_t i)
{
	return &search->vertices[vertex->module->needs[i].module->index];
}

static void show_loop(struct search *search, struct vertex *start)
{
	struct text names = { 0 };

	while (!start->onward) {
		uint32_t i = 0;

		while (needed(search, start, i)->group != start->group)
			i++;
		start->onward = needed(search, start, i);
		start = start->onward;
	}

	const struct vertex *at = start;

	do {
		text_printf(&names, "%s -> ", at->module->name);
		at = at->onward;
	} while (at != start && names.size < NAMES_SHOWN_BYTES);
	depgen_report(&search->run->tree->reporter, ERROR, "cycle", start->module->name,
		      "Cycle detected: %s%s%s", text_string(&names), at == start ? "" : "... -> ",
		      start->module->name);
	text_release(&names);
}

static void close_group(struct search *search, struct vertex *first)
{
	size_t size = 0;

	for (; !first->group; search->top = search->top->beneath, size++)
		search->top->group = first;
	if (size > 1) {
		search->in_cycles += size;
		show_loop(search, first);
	}
}

static struct vertex *enter(struct search *search, struct vertex *vertex, struct vertex *caller)
{
	vertex->found = vertex->lowest = ++search->found;
	vertex->caller = caller;
	vertex->beneath = search->top;
	search->top = vertex;
	return vertex;
}

static void explore(struct search *search, struct vertex *start)
{
	struct vertex *at = enter(search, start, NULL);

	while (at) {
		if (at->next_need == at->module->need_count) {
			if (at->lowest == at->found)
				close_group(search, at);
			at = at->caller;
			continue;
		}

		struct vertex *next = needed(search, at, at->next_need);

		if (!next->found) {
			at = enter(search, next, at);
			continue;
		}
		if (!next->group && next->lowest < at->lowest)
			at->lowest = next->lowest;
		at->next_need++;
	}
}

int depgen_report_cycles(struct depgen *run, struct modrig_error *err)
{
	size_t count = run->modules.count;
	struct search search = { .run = run };

	search.vertices = arena_array(&run->arena, count, sizeof(*search.vertices));
	if (!search.vertices)
		return fail_memory(err);
	for (size_t i = 0; i < count; i++)
		search.vertices[i].module = run->modules.items[i];
	for (size_t i = 0; i < count; i++) {
		if (!search.vertices[i].found)
			explore(&search, &search.vertices[i]);
	}
	return fail(err, ELOOP, "Found %zu modules in dependency cycles!", search.in_cycles);
}
