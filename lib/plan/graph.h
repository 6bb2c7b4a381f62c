/* The state of a graph while it is being made. */
#pragma once

#include "base/table.h"
#include "tree/image.h"
#include "tree/tree.h"

struct vertex {
	const char *name;
	const struct modrig_step *step; /* NULL for an alias. */
	struct list held;               /* Of struct vertex: what the kernel says that it uses. */
	struct list possible_users;     /* Of struct vertex: all that need it, directly or not. */
	bool has_needs;
	struct list needs; /* Of struct need. */

	/* Scratch, valid while the needs of the vertex named are being found. */
	const struct vertex *indirect_for, *imported_by;
	struct list imported;

	struct modrig_vertex *shown; /* In the result, once reached. */
	struct list edges;
	bool is_root;
};

/* A direct link from a module to one that it needs. */
struct need {
	struct vertex *vertex;
	enum modrig_reason reason;
	const char *alias;
	struct list symbols;
};

struct grapher {
	struct modrig_tree *tree;
	unsigned flags;
	const struct modrig_loaded_list *loaded; /* If the graph is of loaded modules only. */
	struct modrig_error *err;
	struct modrig_image image;

	struct arena scratch;
	struct list vertices;
	struct table by_name;
	struct list reached;
	size_t expanded; /* How many of @reached have their edges. */

	struct arena result;
	struct list roots, shown;
};

/* NULL for a module that is left out of the graph. */
static inline struct vertex *graph_vertex(const struct grapher *grapher, const char *name)
{
	return table_get(&grapher->by_name, name);
}

/* Makes a vertex for each step of @plan, which must outlast them. */
int graph_add_vertices(struct grapher *grapher, const struct modrig_plan *plan);

/* Fills @user's needs, once. This reads its file, to name the symbols. */
int graph_find_needs(struct grapher *grapher, struct vertex *user);
