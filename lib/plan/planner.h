/* The state of a plan while it is being made. */
#pragma once

#include "base/table.h"
#include "tree/tree.h"

struct node {
	struct modrig_step step; /* First, so that a step's address is its node's. */
	struct modrig_module module;
	bool is_requested;
	bool is_masked;
	struct modrig_goal *goal;
	struct list settings; /* From the requests that resolved to it. */

	/* The goal for which each last held, by number. */
	size_t expanded_for, placed_for, required_for;
};

struct planner {
	struct modrig_tree *tree;
	unsigned flags;
	const char *alias; /* By which exact names were found, or NULL. */
	struct arena arena;
	struct list arguments; /* struct modrig_setting, for the requested modules. */
	struct list nodes;
	struct table by_name;
	size_t goal_number;
	struct modrig_error *err;
};

static inline struct node *node_of(const struct planner *planner, const struct modrig_step *step)
{
	return planner->nodes.items[step->index];
}

/* The node for @module, which is new or has the same name; NULL if memory has run out. */
struct node *planner_node(struct planner *planner, const struct modrig_module *module);

/* Decides @node's step, and makes nodes for what it links to. */
int planner_describe(struct planner *planner, struct node *node);

/* Fills @goal's sequence, once every node has been described. */
int planner_order(struct planner *planner, struct modrig_goal *goal, const char *wanted);
