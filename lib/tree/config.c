#include "tree/config.h"

#include "base/patterns.h"
#include "base/str.h"
#include "format/name.h"
#include "format/records.h"
#include "sys/file.h"
#include "sys/path.h"
#include "sys/running.h"
#include "tree/index.h"
#include "tree/survey.h"

/* Each part is read only when a kind of rule that it can hold is asked for. */
enum part {
	PART_FILES,
	PART_SYSTEM,
	PART_SOFTDEP,
	PART_WEAKDEP,
	PART_COUNT
};

#define RANK_BAND (SIZE_MAX / 4)

struct config {
	struct patterns rules[RULE_KIND_COUNT];
	size_t rule_count;
	struct list files;
	bool is_read[PART_COUNT];
	struct modrig_error failure; /* Lasting, so that nothing runs on half of the rules. */
};

struct reader {
	struct modrig_tree *tree;
	struct rule_parser parser;
	struct conf_reader files;
	const char *module; /* Whose file under /etc/modules is being read. */
};

static int take_rule(void *data, char *line, struct modrig_origin origin, struct modrig_error *err)
{
	struct reader *reader = data;
	const char *included = rules_parse_line(&reader->parser, line, origin);

	if (!included || reader->parser.from_module)
		return 0;
	return conf_reader_include(&reader->files, included, origin, err);
}

static int take_options(void *data, char *line, struct modrig_origin origin,
			struct modrig_error *err)
{
	const struct reader *reader = data;

	(void)err;
	rules_parse_options_file(&reader->parser, reader->module, line, origin);
	return 0;
}

/* BusyBox's small modprobe keeps a module's options in /etc/modules/NAME. */
static int read_options_files(struct reader *reader, struct modrig_error *err)
{
	static const struct line_syntax syntax = { 0 };
	struct modrig_tree *tree = reader->tree;
	struct arena *arena = &tree->arena;
	const char *directory = path_in_root(arena, tree->root, "/etc/modules");
	struct list names = { 0 };
	int status = directory ? directory_list(directory, arena, &names, err) : 0;

	if (file_is_absent(status) || status == -EACCES)
		return 0;
	LIST_EACH(const char *, name, &names) {
		const char *path = arena_join(arena, "/etc/modules/", name);
		struct conf_file file = { .path = arena_join(arena, directory, "/", name),
					  .real_path = path_in_root(arena, tree->root, path) };

		reader->module = name;
		if (status == 0 && file.path && file.real_path && name[0] != '.')
			status = conf_file_read(&file, &syntax, &tree->reporter, take_options,
						reader, err);
	}
	return status;
}

static int read_system(struct reader *reader, struct modrig_error *err)
{
	struct modrig_tree *tree = reader->tree;
	char *text;
	int status = tree->config_paths ? 0 : read_options_files(reader, err);

	if (status < 0 || tree->root)
		return status;
	status = running_read("/proc/cmdline", &tree->arena, &text, err);
	if (status == 0)
		rules_parse_command_line(&reader->parser, text);
	return file_is_absent(status) || status == -EACCES ? 0 : status;
}

static const char *declarations_file(enum modrig_rule_kind kind)
{
	return kind == MODRIG_RULE_SOFTDEP ? "modules.softdep" : "modules.weakdep";
}

static int read_declarations(struct reader *reader, enum modrig_rule_kind kind,
			     struct modrig_error *err)
{
	struct modrig_tree *tree = reader->tree;
	const char *path = tree_file(tree, &tree->arena, declarations_file(kind));
	struct conf_file file = { .path = path, .real_path = path };

	/* What a module says is nothing that the user could act on. */
	reader->parser.reporter = NULL;
	reader->parser.from_module = true;
	return path ? conf_file_read(&file, &rules_syntax, NULL, take_rule, reader, err) : 0;
}

/* Reading order, in which what modules declare stands where its file's name would put it. */
static size_t rank_of(const struct modrig_rule *rule, size_t position)
{
	if (rule->kind != MODRIG_RULE_SOFTDEP && rule->kind != MODRIG_RULE_WEAKDEP)
		return position;
	if (rule->from_module)
		return RANK_BAND + position;
	return strcmp(path_base(rule->origin.file), declarations_file(rule->kind)) < 0
		       ? position
		       : 2 * RANK_BAND + position;
}

static int read_part(struct modrig_tree *tree, enum part part, struct modrig_error *err)
{
	struct config *config = tree->config;
	struct list rules = { 0 };
	struct reader reader = {
		.tree = tree,
		.parser = { &tree->arena, &rules, &tree->reporter, false },
		.files = { .search = config_search(tree, &tree->reporter),
			   .syntax = &rules_syntax,
			   .arena = &tree->arena,
			   .take = take_rule,
			   .data = &reader },
	};
	enum modrig_rule_kind declared =
		part == PART_SOFTDEP ? MODRIG_RULE_SOFTDEP : MODRIG_RULE_WEAKDEP;
	int status;

	if (part == PART_FILES)
		status = conf_reader_run(&reader.files, &config->files, err);
	else if (part == PART_SYSTEM)
		status = read_system(&reader, err);
	else
		status = read_declarations(&reader, declared, err);
	LIST_EACH(const struct modrig_rule *, rule, &rules) {
		bool is_exact =
			rule->kind == MODRIG_RULE_OPTIONS || rule->kind == MODRIG_RULE_BLACKLIST;

		if (!rule->from_module || rule->kind == declared)
			patterns_add(&tree->arena, &config->rules[rule->kind], rule->name,
				     !is_exact, rule, rank_of(rule, config->rule_count++));
	}
	return status < 0 ? status : arena_check(&tree->arena, err);
}

/* Call with the lock held. */
static int need_part(struct modrig_tree *tree, enum part part, struct modrig_error *err)
{
	if (!tree->config && !(tree->config = arena_new(&tree->arena, struct config)))
		return fail_memory(err);

	struct config *config = tree->config;

	if (!config->failure.code && !config->is_read[part]) {
		config->is_read[part] = true;
		if (read_part(tree, part, &config->failure) == 0)
			config->failure.code = 0;
	}
	return config->failure.code ? fail_with(err, &config->failure) : 0;
}

static enum part part_for(enum modrig_rule_kind kind)
{
	switch (kind) {
	case MODRIG_RULE_SOFTDEP:
		return PART_SOFTDEP;
	case MODRIG_RULE_WEAKDEP:
		return PART_WEAKDEP;
	case MODRIG_RULE_OPTIONS:
	case MODRIG_RULE_BLACKLIST:
	case MODRIG_RULE_MASK:
		return PART_SYSTEM;
	default:
		return PART_FILES;
	}
}

/* Adds a struct pattern for each matching rule to @found. */
static int match(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		 struct arena *arena, struct list *found, struct modrig_error *err)
{
	pthread_mutex_lock(&tree->lock);

	int status = need_part(tree, PART_FILES, err);

	if (status == 0)
		status = need_part(tree, part_for(kind), err);
	if (status == 0)
		patterns_match(&tree->config->rules[kind], name, arena, found);
	pthread_mutex_unlock(&tree->lock);
	return status < 0 ? status : arena_check(arena, err);
}

/* Without an index, nothing has collected what the modules declare. */
static int add_own_declarations(struct modrig_tree *tree, enum modrig_rule_kind kind,
				const char *name, struct arena *arena, struct list *rules,
				struct modrig_error *err)
{
	const struct rule_parser parser = { arena, rules, NULL, true };
	const char *keyword = rules_syntax.keywords[kind];
	struct bytes records;
	int status = survey_modinfo(tree, name, &records, err);

	for (const char *value; (value = records_next_value(&records, keyword));) {
		char *line = arena_join(arena, keyword, " ", name, " ", value);

		if (line)
			rules_parse_line(&parser, line,
					 (struct modrig_origin){ tree->directory, 0 });
	}
	return status;
}

int config_rules(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		 struct arena *arena, struct list *rules, struct modrig_error *err)
{
	struct list found = { 0 };
	bool may_need_module = name && part_for(kind) >= PART_SOFTDEP;
	int status = match(tree, kind, name, arena, &found, err);

	LIST_EACH(const struct pattern *, pattern, &found) {
		const struct modrig_rule *rule = pattern->value;

		list_add(arena, rules, rule);
		may_need_module &= !rule->from_module;
	}
	if (status == 0 && may_need_module && index_is_surveyed(tree))
		status = add_own_declarations(tree, kind, name, arena, rules, err);
	return status < 0 ? status : arena_check(arena, err);
}

int config_first(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		 struct arena *arena, const struct modrig_rule **out, struct modrig_error *err)
{
	struct list rules = { 0 };
	int status = config_rules(tree, kind, name, arena, &rules, err);

	*out = rules.count ? rules.items[0] : NULL;
	return status;
}

int config_settings(struct modrig_tree *tree, const char *module, const char *alias,
		    struct arena *arena, struct list *settings, struct modrig_error *err)
{
	struct list found = { 0 };
	int status = match(tree, MODRIG_RULE_OPTIONS, module, arena, &found, err);

	/* A second match into the same list sorts both into reading order. */
	if (status == 0 && alias && !str_equal(alias, module))
		status = match(tree, MODRIG_RULE_OPTIONS, alias, arena, &found, err);
	LIST_EACH(const struct pattern *, pattern, &found) {
		const struct modrig_rule *rule = pattern->value;

		for (size_t i = 0; i < rule->settings.count; i++)
			list_add(arena, settings, rule->settings.items[i]);
	}
	return status < 0 ? status : arena_check(arena, err);
}

int config_dependencies(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
			struct arena *arena, struct list *rules, struct modrig_error *err)
{
	struct list all = { 0 };
	bool cancelled = false;
	int status = config_rules(tree, kind, name, arena, &all, err);

	LIST_EACH(const struct modrig_rule *, rule, &all)
		cancelled |= !rule->from_module && !rule->pre.count && !rule->post.count;
	LIST_EACH(const struct modrig_rule *, rule, &all) {
		if (!cancelled || !rule->from_module)
			list_add(arena, rules, rule);
	}
	return status < 0 ? status : arena_check(arena, err);
}

int config_files(struct modrig_tree *tree, const struct list **out, struct modrig_error *err)
{
	pthread_mutex_lock(&tree->lock);

	int status = need_part(tree, PART_FILES, err);

	if (status == 0)
		*out = &tree->config->files;
	pthread_mutex_unlock(&tree->lock);
	return status;
}

int modrig_rules_find(struct modrig_tree *tree, enum modrig_rule_kind kind, const char *name,
		      const struct modrig_rules **out, struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list found = { 0 };
	char *key = arena_strdup(&arena, name);
	int status = arena_check(&arena, err);

	if ((unsigned)kind >= RULE_KIND_COUNT)
		status = fail(err, EINVAL, "there is no kind of rule number %u", (unsigned)kind);
	if (status == 0 && !key)
		status = config_rules(tree, kind, NULL, &arena, &found, err);
	else if (status == 0 && alias_normalise(key))
		status = (part_for(kind) >= PART_SOFTDEP ? config_dependencies : config_rules)(
			tree, kind, key, &arena, &found, err);

	struct modrig_rules rules = LIST_VIEW(found);

	return arena_publish(&arena, status, rules, out, err);
}
