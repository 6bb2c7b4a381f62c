/* From a plan, which links a module to all that it needs, to the links that are direct. */
#include <fcntl.h>

#include "format/name.h"
#include "format/symbols.h"
#include "plan/graph.h"
#include "tree/lookup.h"

static void add_user(struct grapher *grapher, struct vertex *vertex, struct vertex *user)
{
	struct list *users = vertex ? &vertex->possible_users : NULL;

	if (users && (!users->count || users->items[users->count - 1] != user))
		list_add(&grapher->scratch, users, user);
}

static void add_holdings(struct grapher *grapher, const struct modrig_loaded *module)
{
	struct vertex *vertex = graph_vertex(grapher, module->name);

	for (size_t i = 0; vertex && i < module->holders.count; i++) {
		struct vertex *holder = graph_vertex(grapher, module->holders.items[i]);

		if (holder)
			list_add(&grapher->scratch, &holder->held, vertex);
	}
}

int graph_add_vertices(struct grapher *grapher, const struct modrig_plan *plan)
{
	const struct modrig_loaded_list *loaded = grapher->loaded;
	struct arena *arena = &grapher->scratch;
	struct table is_loaded = { 0 };

	for (size_t i = 0; loaded && i < loaded->count; i++)
		table_put(arena, &is_loaded, loaded->items[i]->name, loaded);
	for (size_t i = 0; i < plan->step_count; i++) {
		const struct modrig_step *step = plan->steps[i];
		bool is_wanted = !loaded || table_get(&is_loaded, step->name);
		struct vertex *vertex = is_wanted ? arena_new(arena, struct vertex) : NULL;

		if (vertex && list_add(arena, &grapher->vertices, vertex)) {
			*vertex = (struct vertex){ .name = step->name, .step = step };
			table_put(arena, &grapher->by_name, step->name, vertex);
		}
	}
	for (size_t i = 0; loaded && i < loaded->count; i++)
		add_holdings(grapher, loaded->items[i]);
	LIST_EACH(struct vertex *, user, &grapher->vertices) {
		const struct modrig_links *links = &user->step->links;

		LIST_EACH(struct vertex *, held, &user->held)
			add_user(grapher, held, user);
		for (size_t i = 0; i < links->count; i++)
			add_user(grapher, graph_vertex(grapher, links->items[i]->step->name), user);
	}
	return arena_check(arena, grapher->err);
}

static int note_import(struct grapher *grapher, const struct vertex *user, const char *symbol)
{
	const char *name;
	int status =
		tree_provider(grapher->tree, symbol, &grapher->image.arena, &name, grapher->err);
	struct vertex *provider = status == 0 && name ? graph_vertex(grapher, name) : NULL;

	if (!provider)
		return status;
	if (provider->imported_by != user)
		provider->imported = (struct list){ 0 };
	provider->imported_by = user;
	list_add(&grapher->scratch, &provider->imported, arena_strdup(&grapher->scratch, symbol));
	return 0;
}

/* A file that cannot be read costs only the names of the symbols. */
static int note_imports(struct grapher *grapher, const struct vertex *user)
{
	struct modrig_image *image = &grapher->image;
	struct symbols symbols = { 0 };
	struct modrig_error cause;
	int status = image_open(image, AT_FDCWD, user->step->path, &cause);

	if (status == 0)
		status = image_parse(image, &cause);
	if (status == 0)
		status = symbols_read_names(&image->elf, &symbols, &cause);
	if (status < 0 && status != -ENOMEM && !user->step->problem)
		report_warning(&grapher->tree->reporter, "unreadable", NO_ORIGIN, "%s",
			       cause.message);
	status = status == -ENOMEM ? fail_memory(grapher->err) : 0;
	LIST_EACH(const struct modrig_symbol *, symbol, &symbols.imports) {
		if (status == 0)
			status = note_import(grapher, user, symbol->name);
	}
	image_close(image);
	return status;
}

static void mark_indirect(struct grapher *grapher, const struct vertex *user,
			  const struct modrig_step *dependency)
{
	for (size_t i = 0; i < dependency->links.count; i++) {
		const struct modrig_link *link = dependency->links.items[i];
		struct vertex *below = graph_vertex(grapher, link->step->name);

		if (below && link->reason == MODRIG_REASON_DEPENDENCY)
			below->indirect_for = user;
	}
}

static void add_need(struct grapher *grapher, struct vertex *user, struct need model)
{
	struct need *need = arena_new(&grapher->scratch, struct need);

	if (model.reason == MODRIG_REASON_DEPENDENCY && model.vertex->imported_by == user) {
		model.symbols = model.vertex->imported;
		list_sort_strings(&model.symbols);
	}
	if (list_add(&grapher->scratch, &user->needs, need))
		*need = model;
}

static void add_link(struct grapher *grapher, struct vertex *user, const struct modrig_link *link)
{
	struct vertex *vertex = graph_vertex(grapher, link->step->name);

	if (!vertex)
		return;
	/* Of loaded modules, the kernel has already said which use which. */
	if (link->reason == MODRIG_REASON_DEPENDENCY &&
	    (grapher->loaded || (vertex->indirect_for == user && vertex->imported_by != user)))
		return;
	add_need(grapher, user,
		 (struct need){ .vertex = vertex,
				.reason = link->reason,
				.alias = name_equal(link->wanted, vertex->name) ? NULL
										: link->wanted });
}

int graph_find_needs(struct grapher *grapher, struct vertex *user)
{
	if (user->has_needs)
		return 0;
	user->has_needs = true;

	const struct modrig_links *links = &user->step->links;
	bool has_dependencies = user->held.count || (links->count && links->items[0]->required);
	int status = has_dependencies && user->step->path ? note_imports(grapher, user) : 0;

	LIST_EACH(struct vertex *, held, &user->held)
		add_need(grapher, user,
			 (struct need){ .vertex = held, .reason = MODRIG_REASON_DEPENDENCY });
	/* From the top down, since what a marked module needs has been marked with it. */
	for (size_t i = links->count; i > 0; i--) {
		const struct modrig_link *link = links->items[i - 1];
		const struct vertex *vertex = graph_vertex(grapher, link->step->name);

		if (link->required && vertex && vertex->indirect_for != user)
			mark_indirect(grapher, user, link->step);
	}
	for (size_t i = 0; i < links->count; i++)
		add_link(grapher, user, links->items[i]);
	return status;
}
