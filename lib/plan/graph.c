/* Who needs whom, and why: the part of a plan's direct links that some requests reach. */
#include "plan/graph.h"
#include "format/name.h"
#include "tree/index.h"

static struct vertex *reach(struct grapher *grapher, struct vertex *vertex)
{
	const struct modrig_step *step = vertex->step;
	struct arena *result = &grapher->result;
	struct modrig_vertex *shown =
		vertex->shown ? NULL : arena_new(result, struct modrig_vertex);

	if (!shown || !list_add(&grapher->scratch, &grapher->reached, vertex))
		return vertex->shown ? vertex : NULL;
	vertex->shown = shown;
	shown->index = grapher->shown.count;
	shown->name = arena_strdup(result, vertex->name);
	shown->is_alias = !step;
	if (step) {
		shown->path = arena_strdup(result, step->path);
		shown->builtin = step->builtin;
		shown->command = arena_strdup(result, step->command);
		shown->problem =
			arena_strdup(result, step->problem ? step->problem->message : NULL);
	}
	list_add(result, &grapher->shown, shown);
	return vertex;
}

/* Copies @need into the result, as an edge from @from to @to. */
static void show_edge(struct grapher *grapher, struct vertex *from, struct vertex *to,
		      const struct need *need)
{
	struct arena *result = &grapher->result;
	struct modrig_edge *edge = arena_new(result, struct modrig_edge);
	struct list symbols = { 0 };

	if (!reach(grapher, to) || !list_add(result, &from->edges, edge))
		return;
	LIST_EACH(const char *, symbol, &need->symbols)
		list_add(result, &symbols, arena_strdup(result, symbol));
	*edge = (struct modrig_edge){ .to = to->shown,
				      .reason = need->reason,
				      .alias = arena_strdup(result, need->alias),
				      .symbols = LIST_VIEW(symbols) };
	from->shown->count = from->edges.count;
	from->shown->edges = (const void *)from->edges.items;
}

static int expand(struct grapher *grapher, struct vertex *vertex)
{
	if (!(grapher->flags & MODRIG_GRAPH_REVERSE)) {
		int status = graph_find_needs(grapher, vertex);

		LIST_EACH(const struct need *, need, &vertex->needs)
			show_edge(grapher, vertex, need->vertex, need);
		return status;
	}
	LIST_EACH(struct vertex *, user, &vertex->possible_users) {
		int status = graph_find_needs(grapher, user);

		if (status < 0)
			return status;
		LIST_EACH(const struct need *, need, &user->needs) {
			if (need->vertex == vertex)
				show_edge(grapher, vertex, user, need);
		}
	}
	return 0;
}

static void add_root(struct grapher *grapher, struct vertex *vertex)
{
	if (vertex && !vertex->is_root && reach(grapher, vertex)) {
		vertex->is_root = true;
		list_add(&grapher->result, &grapher->roots, vertex->shown);
	}
}

static void add_alias(struct grapher *grapher, const struct modrig_request *request)
{
	const struct need need = { .reason = MODRIG_REASON_REQUEST };
	struct vertex *alias = arena_new(&grapher->scratch, struct vertex);

	if (!alias)
		return;
	*alias = (struct vertex){ .name = request->name, .has_needs = true };
	add_root(grapher, alias);
	for (size_t i = 0; alias->shown && i < request->count; i++) {
		struct vertex *module = graph_vertex(grapher, request->goals[i]->step->name);

		if (module)
			show_edge(grapher, alias, module, &need);
	}
}

static int add_request(struct grapher *grapher, const struct modrig_request *request)
{
	enum modrig_match match = request->match;
	const char *name = request->count ? request->goals[0]->step->name
					  : name_of_module(&grapher->scratch, request->name);

	if (!name)
		return fail_memory(grapher->err);
	if (match == MODRIG_MATCH_CONFIG_ALIAS || match == MODRIG_MATCH_SYMBOL ||
	    match == MODRIG_MATCH_ALIAS || match == MODRIG_MATCH_BUILTIN_ALIAS) {
		add_alias(grapher, request);
		return 0;
	}

	struct vertex *vertex = graph_vertex(grapher, name);

	if (!vertex && grapher->loaded)
		return fail(grapher->err, ENOENT, "Module %s is not loaded.", request->name);
	if (!vertex || (!request->count && !grapher->loaded))
		return fail(grapher->err, ENOENT, "Module %s not found in directory %s",
			    request->name, grapher->tree->directory);
	add_root(grapher, vertex);
	return 0;
}

static int expand_reached(struct grapher *grapher)
{
	int status = 0;

	while (status == 0 && grapher->expanded < grapher->reached.count)
		status = expand(grapher, grapher->reached.items[grapher->expanded++]);
	return status;
}

/* Every loaded module: from those at the top of each stack, then any in a loop of softdeps. */
static int add_all_loaded(struct grapher *grapher)
{
	bool reverse = grapher->flags & MODRIG_GRAPH_REVERSE;
	int status = 0;

	LIST_EACH(struct vertex *, vertex, &grapher->vertices) {
		if (status == 0)
			status = graph_find_needs(grapher, vertex);
		if (reverse ? !vertex->needs.count : !vertex->possible_users.count)
			add_root(grapher, vertex);
	}
	LIST_EACH(struct vertex *, vertex, &grapher->vertices) {
		if (status == 0)
			status = expand_reached(grapher);
		if (!vertex->shown)
			add_root(grapher, vertex);
	}
	return status;
}

/* The plan in which users are looked for: of all that is loaded, or else of the whole tree. */
static int plan_everything(struct grapher *grapher, const struct modrig_plan *asked,
			   const struct modrig_plan **out)
{
	const struct modrig_load_options options = { .size = sizeof(options),
						     .flags = MODRIG_EXACT_NAMES };
	const char *const none[] = { NULL };
	struct arena *arena = &grapher->scratch;
	struct list names = { 0 };
	struct list paths = { 0 };
	int status = grapher->loaded ? 0 : index_paths(grapher->tree, arena, &paths, grapher->err);

	for (size_t i = 0; grapher->loaded && i < grapher->loaded->count; i++)
		list_add(arena, &names, grapher->loaded->items[i]->name);
	LIST_EACH(const char *, path, &paths)
		list_add(arena, &names, name_of_module(arena, path));
	for (size_t i = 0; i < asked->step_count; i++)
		list_add(arena, &names, asked->steps[i]->name);
	if (status < 0)
		return status;
	return modrig_plan_make(grapher->tree, names.count ? (const void *)names.items : none,
				&options, out, grapher->err);
}

static int build(struct grapher *grapher, const struct modrig_plan *asked)
{
	const struct modrig_plan *everything = NULL;
	int status = grapher->flags ? plan_everything(grapher, asked, &everything) : 0;

	if (status == 0)
		status = graph_add_vertices(grapher, everything ? everything : asked);
	for (size_t i = 0; status == 0 && i < asked->count; i++)
		status = add_request(grapher, asked->requests[i]);
	if (status == 0 && grapher->loaded && !asked->count)
		status = add_all_loaded(grapher);
	if (status == 0)
		status = expand_reached(grapher);
	modrig_free(everything);
	return status < 0 ? status : arena_check(&grapher->scratch, grapher->err);
}

int modrig_graph_make(struct modrig_tree *tree, const char *const *names, unsigned flags,
		      const struct modrig_graph **out, struct modrig_error *err)
{
	const struct modrig_load_options options = {
		.size = sizeof(options),
		.flags = MODRIG_NO_BLACKLIST | MODRIG_ALLOW_PATHS,
	};
	struct grapher grapher = { .tree = tree, .flags = flags, .err = err };
	const struct modrig_plan *asked = NULL;
	int status = 0;

	if (flags & MODRIG_GRAPH_LOADED)
		status = tree->root ? fail(err, EINVAL, "nothing is loaded under another root")
				    : modrig_loaded_find(NULL, &grapher.loaded, err);
	if (status == 0)
		status = modrig_plan_make(tree, names, &options, &asked, err);
	if (status == 0)
		status = build(&grapher, asked);
	modrig_free(asked);
	modrig_free(grapher.loaded);
	image_release(&grapher.image);
	arena_release(&grapher.scratch);

	struct modrig_graph graph = { .roots = LIST_VIEW(grapher.roots),
				      .vertices = LIST_VIEW(grapher.shown) };

	return arena_publish(&grapher.result, status, graph, out, err);
}
