/* modrig graph: dependencies as a tree, for Graphviz or as JSON. */
#include <langinfo.h>
#include <locale.h>
#include <string.h>

#include "modrig/command.h"

#define SYMBOLS_SHOWN 3

static const char help[] =
	"Usage: modrig graph [OPTION...] MODULE|ALIAS...\n"
	"       modrig graph [OPTION...] --loaded\n"
	"Show what modules need, and why.\n\n"
	"  -r, --reverse              show what needs them instead\n"
	"  -l, --loaded               keep to loaded modules; without a MODULE, show them all\n"
	"      --dot                  print the graph for Graphviz\n" COMMAND_JSON_HELP
		COMMAND_HELP;

enum {
	OPTION_DOT = COMMAND_OPTION_OWN
};

static const struct option options[] = {
	{ "reverse", no_argument, NULL, 'r' },
	{ "loaded", no_argument, NULL, 'l' },
	{ "dot", no_argument, NULL, OPTION_DOT },
	COMMAND_JSON_OPTION,
	COMMAND_LONG_OPTIONS,
	{ NULL, 0, NULL, 0 },
};

static const char *const reasons[] = {
	[MODRIG_REASON_REQUEST] = "alias",
	[MODRIG_REASON_DEPENDENCY] = "symbols",
	[MODRIG_REASON_PRE_SOFTDEP] = "softdep pre",
	[MODRIG_REASON_POST_SOFTDEP] = "softdep post",
};

struct strokes {
	const char *branch, *last_branch, *trunk;
};

struct drawing {
	struct strokes strokes;
	bool *is_drawn; /* By vertex. */
};

/* One level of indentation. */
struct indent {
	const struct indent *outer;
	bool is_last;
};

static void draw_indent(const struct drawing *drawing, const struct indent *indent)
{
	if (indent) {
		draw_indent(drawing, indent->outer);
		fputs(indent->is_last ? "    " : drawing->strokes.trunk, stdout);
	}
}

static void draw_reason(const struct modrig_edge *edge)
{
	printf("  %s", reasons[edge->reason]);
	if (edge->alias) {
		fputs(", by the alias ", stdout);
		cli_print_inline(edge->alias);
	}
	for (size_t i = 0; i < edge->symbols.count && i < SYMBOLS_SHOWN; i++) {
		fputs(i ? ", " : ": ", stdout);
		cli_print_inline(edge->symbols.items[i]);
	}
	if (edge->symbols.count > SYMBOLS_SHOWN)
		printf(" and %zu more", edge->symbols.count - SYMBOLS_SHOWN);
}

static void draw_remark(const char *label, const char *text)
{
	printf(" (%s", label);
	cli_print_inline(text);
	putchar(')');
}

/* What a module needs is drawn once, so the picture is no larger than the graph. */
static void draw_vertex(struct drawing *drawing, const struct modrig_vertex *vertex,
			const struct modrig_edge *edge, const struct indent *outer)
{
	bool is_repeat = drawing->is_drawn[vertex->index];

	drawing->is_drawn[vertex->index] = true;
	command_print_styled(vertex->problem ? "1;31" : "1", vertex->name);
	if (vertex->builtin)
		draw_remark("built in", "");
	if (vertex->command)
		draw_remark("runs ", vertex->command);
	if (vertex->problem)
		draw_remark("", vertex->problem);
	if (is_repeat && vertex->count)
		draw_remark("see above", "");
	if (edge)
		draw_reason(edge);
	putchar('\n');
	for (size_t i = 0; !is_repeat && i < vertex->count; i++) {
		struct indent indent = { outer, i + 1 == vertex->count };

		draw_indent(drawing, outer);
		fputs(indent.is_last ? drawing->strokes.last_branch : drawing->strokes.branch,
		      stdout);
		draw_vertex(drawing, vertex->edges[i]->to, vertex->edges[i], &indent);
	}
}

static int print_tree(const struct modrig_graph *graph)
{
	struct drawing drawing = { .strokes = { "|-- ", "`-- ", "|   " },
				   .is_drawn = calloc(graph->vertices.count + 1, sizeof(bool)) };

	if (!drawing.is_drawn)
		return cli_fail_memory();
	if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
		drawing.strokes = (struct strokes){ "├── ", "└── ", "│   " };
	for (size_t i = 0; i < graph->roots.count; i++)
		draw_vertex(&drawing, graph->roots.items[i], NULL, NULL);
	free(drawing.is_drawn);
	return EXIT_SUCCESS;
}

/* Inside a quoted label, Graphviz expands both backslashes and HTML entities. */
static void print_dot_text(const char *text)
{
	while (*text) {
		size_t length = cli_printable_length(text);

		if (!length)
			printf("\\\\x%02x", (unsigned char)*text);
		else if (*text == '&')
			fputs("&amp;", stdout);
		else
			printf("%s%.*s", *text == '"' || *text == '\\' ? "\\" : "", (int)length,
			       text);
		text += length ? length : 1;
	}
}

/* An arrow always points at what is needed. */
static void print_dot_edge(size_t from, const struct modrig_edge *edge, bool reverse)
{
	bool flip = reverse && edge->reason != MODRIG_REASON_REQUEST;
	size_t symbols = edge->symbols.count;

	printf("\tn%zu -> n%zu [label=\"", flip ? edge->to->index : from,
	       flip ? from : edge->to->index);
	if (symbols)
		printf("%zu symbol%s", symbols, symbols == 1 ? "" : "s");
	else
		fputs(reasons[edge->reason], stdout);
	if (edge->alias) {
		fputs("\\n", stdout);
		print_dot_text(edge->alias);
	}
	printf("\"%s];\n", edge->reason == MODRIG_REASON_DEPENDENCY ? "" : ", style=dashed");
}

static void print_dot(const struct modrig_graph *graph, bool reverse)
{
	puts("digraph modules {\n\trankdir=LR;\n\tnode [shape=box];");
	for (size_t i = 0; i < graph->vertices.count; i++) {
		const struct modrig_vertex *vertex = graph->vertices.items[i];

		printf("\tn%zu [label=\"", i);
		print_dot_text(vertex->name);
		printf("\"%s%s%s];\n", vertex->is_alias ? ", shape=plaintext" : "",
		       vertex->builtin ? ", style=filled" : "",
		       vertex->problem ? ", color=red" : "");
		for (size_t k = 0; k < vertex->count; k++)
			print_dot_edge(i, vertex->edges[k], reverse);
	}
	puts("}");
}

static void print_json_vertex(struct json *json, const struct modrig_vertex *vertex)
{
	json_object(json, NULL);
	json_string(json, "name", vertex->name);
	json_string(json, "kind",
		    vertex->is_alias  ? "alias"
		    : vertex->builtin ? "builtin"
				      : "module");
	json_string(json, "path", vertex->path);
	json_string(json, "command", vertex->command);
	json_string(json, "problem", vertex->problem);
	json_array(json, "edges");
	for (size_t i = 0; i < vertex->count; i++) {
		const struct modrig_edge *edge = vertex->edges[i];

		json_object(json, NULL);
		json_size(json, "to", edge->to->index);
		json_string(json, "name", edge->to->name);
		json_string(json, "reason", reasons[edge->reason]);
		json_string(json, "alias", edge->alias);
		json_strings(json, "symbols", edge->symbols);
		json_object_end(json);
	}
	json_array_end(json);
	json_object_end(json);
}

static void print_json(const struct modrig_graph *graph, bool reverse)
{
	struct json json = { 0 };

	json_object(&json, NULL);
	json_bool(&json, "reverse", reverse);
	json_array(&json, "roots");
	for (size_t i = 0; i < graph->roots.count; i++)
		json_size(&json, NULL, graph->roots.items[i]->index);
	json_array_end(&json);
	json_array(&json, "nodes");
	for (size_t i = 0; i < graph->vertices.count; i++)
		print_json_vertex(&json, graph->vertices.items[i]);
	json_array_end(&json);
	json_object_end(&json);
}

static int print_graph(const struct command *command, char **names, unsigned flags, bool as_dot)
{
	struct modrig_tree *tree = cli_open_tree(command->tree);
	const struct modrig_graph *graph = NULL;
	struct modrig_error err;
	int status = EXIT_SUCCESS;

	if (!tree)
		return EXIT_FAILURE;
	if (modrig_graph_make(tree, cli_list(names), flags, &graph, &err) < 0)
		status = cli_fail(&err);
	else if (command->json)
		print_json(graph, flags & MODRIG_GRAPH_REVERSE);
	else if (as_dot)
		print_dot(graph, flags & MODRIG_GRAPH_REVERSE);
	else
		status = print_tree(graph);
	modrig_free(graph);
	modrig_tree_close(tree);
	return status;
}

int graph_main(int argc, char **argv)
{
	struct command command = { .help = help,
				   .short_options = "lr" COMMAND_SHORT_OPTIONS,
				   .long_options = options };
	unsigned flags = 0;
	bool as_dot = false;

	for (int option; (option = command_option(&command, argc, argv));) {
		if (option == OPTION_DOT)
			as_dot = true;
		else
			flags |= option == 'r' ? MODRIG_GRAPH_REVERSE : MODRIG_GRAPH_LOADED;
	}
	if (command.finished)
		return command.status;
	if (as_dot && command.json)
		return command_misuse(argv[0], "choose one of --dot and --json");
	if (optind == argc && !(flags & MODRIG_GRAPH_LOADED))
		return command_misuse(argv[0], "name a module, or use --loaded");
	return print_graph(&command, argv + optind, flags, as_dot);
}
