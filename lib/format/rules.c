#include "format/rules.h"

#include <strings.h>

#include "base/str.h"
#include "format/name.h"
#include "format/params.h"

enum {
	KEYWORD_INCLUDE = RULE_KIND_COUNT,
	KEYWORD_CONFIG
};

static const char *const keywords[] = {
	[MODRIG_RULE_BLACKLIST] = "blacklist",
	[MODRIG_RULE_MASK] = "mask",
	[MODRIG_RULE_INSTALL] = "install",
	[MODRIG_RULE_REMOVE] = "remove",
	[MODRIG_RULE_ALIAS] = "alias",
	[MODRIG_RULE_OPTIONS] = "options",
	[MODRIG_RULE_SOFTDEP] = "softdep",
	[MODRIG_RULE_WEAKDEP] = "weakdep",
	[KEYWORD_INCLUDE] = "include",
	[KEYWORD_CONFIG] = "config",
	NULL,
};

static const char *const command_keywords[] = { "install", "remove", NULL };

const struct line_syntax rules_syntax = { keywords, command_keywords, false };

/* A normalised copy of @word without any quotes or module suffix; NULL, with a warning, if bad. */
static char *clean_name(const struct rule_parser *parser, const char *word,
			struct modrig_origin origin)
{
	char *name = line_unquote(parser->arena, word);

	if (!name)
		return NULL;

	const char *suffix = name_suffix(name);
	const char *fault = NULL;

	if (suffix && suffix > name)
		name[suffix - name] = '\0';
	for (const char *at = name; *at; at++) {
		if (*at & 0x80)
			fault = "it has a curly quote or another character that is not ASCII";
		if (*at == '"')
			fault = "its quote is never closed";
	}
	if (!alias_normalise(name))
		fault = "it has a bracket without its partner";
	if (fault)
		report_warning(parser->reporter, "bad-name", origin, "ignoring the name '%s': %s",
			       word, fault);
	return fault ? NULL : name;
}

static struct modrig_rule *add_rule(const struct rule_parser *parser, enum modrig_rule_kind kind,
				    const char *word, const char *value,
				    struct modrig_origin origin)
{
	const char *name = value ? clean_name(parser, word, origin) : NULL;
	struct modrig_rule *rule = name ? arena_new(parser->arena, struct modrig_rule) : NULL;

	if (!rule || !list_add(parser->arena, parser->rules, rule))
		return NULL;
	*rule = (struct modrig_rule){ .kind = kind,
				      .keyword = keywords[kind],
				      .name = name,
				      .value = value,
				      .origin = origin,
				      .from_module = parser->from_module };
	return rule;
}

static void warn_of_surplus(const struct rule_parser *parser, const char *rest,
			    struct modrig_origin origin)
{
	if (*rest)
		report_warning(
			parser->reporter, "ignored-words", origin,
			"ignoring '%s': give each module a line of its own, and start a comment "
			"with '#'",
			rest);
}

static void add_each_name(const struct rule_parser *parser, enum modrig_rule_kind kind, char *names,
			  struct modrig_origin origin)
{
	char *rest = NULL;

	for (char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
		const char *stray = strpbrk(name, "#;/=");

		if (stray)
			report_warning(parser->reporter, "bad-name", origin,
				       "ignoring the name '%s': no module's name has a '%c'", name,
				       *stray);
		else
			add_rule(parser, kind, name, "", origin);
	}
}

/* Commas make a list; a mere space may start prose. */
static void parse_names(const struct rule_parser *parser, enum modrig_rule_kind kind, char *word,
			char *rest, struct modrig_origin origin)
{
	while (word) {
		bool continues = str_ends_with(word, ",") || *rest == ',';

		add_each_name(parser, kind, word, origin);
		word = continues ? line_word(&rest) : NULL;
	}
	warn_of_surplus(parser, rest, origin);
}

static void add_options(const struct rule_parser *parser, const char *name,
			const struct list *settings, struct modrig_origin origin)
{
	const char *value = settings->count ? params_join(parser->arena, settings) : NULL;
	struct modrig_rule *rule = add_rule(parser, MODRIG_RULE_OPTIONS, name, value, origin);

	if (rule)
		rule->settings = (struct modrig_settings)LIST_VIEW(*settings);
}

static void parse_options(const struct rule_parser *parser, const char *name, const char *text,
			  struct modrig_origin origin)
{
	struct list settings = { 0 };

	params_add_line(parser->arena, &settings, text, origin, parser->reporter);
	add_options(parser, name, &settings, origin);
}

static void add_names_to_text(struct text *text, const char *label, const struct list *names)
{
	if (names->count && label)
		text_add_word(text, " ", label);
	LIST_EACH(const char *, name, names)
		text_add_word(text, " ", name);
}

/* Commas make a list, except in an alias such as of:N*T*Catmel,24c02 or crypto-rfc7539(a,b). */
static void add_dependency_names(struct arena *arena, struct list *names, char *word)
{
	const char *separator = strpbrk(word, ":(") && !str_ends_with(word, ",") ? "" : ",";
	char *rest = NULL;

	for (char *name; (name = strtok_r(word, separator, &rest)); word = NULL)
		list_add(arena, names, arena_strdup(arena, name));
}

static void parse_dependencies(const struct rule_parser *parser, enum modrig_rule_kind kind,
			       const char *name, char *text, struct modrig_origin origin)
{
	bool is_soft = kind == MODRIG_RULE_SOFTDEP;
	struct list pre = { 0 };
	struct list post = { 0 };
	struct list *current = is_soft ? NULL : &pre;
	struct text value = { 0 };
	bool has_strays = false;

	for (char *word; (word = line_word(&text));) {
		if (is_soft &&
		    (strncasecmp(word, "pre:", 4) == 0 || strncasecmp(word, "post:", 5) == 0)) {
			current = word[3] == ':' ? &pre : &post;
			word = strchr(word, ':') + 1;
		}
		if (current)
			add_dependency_names(parser->arena, current, word);
		else
			report_warning(parser->reporter, "ignored-words", origin,
				       "ignoring '%s': put 'pre:' or 'post:' before it", word);
		has_strays |= !current;
	}
	/* Empty lists cancel a module's own, which a slip of the pen must not do. */
	if (has_strays && !pre.count && !post.count && !parser->from_module)
		return;
	add_names_to_text(&value, is_soft ? "pre:" : NULL, &pre);
	add_names_to_text(&value, "post:", &post);

	struct modrig_rule *rule =
		add_rule(parser, kind, name, text_finish(&value, parser->arena), origin);

	if (rule) {
		rule->pre = (struct modrig_strings)LIST_VIEW(pre);
		rule->post = (struct modrig_strings)LIST_VIEW(post);
	}
}

const char *rules_parse_line(const struct rule_parser *parser, char *line,
			     struct modrig_origin origin)
{
	const char *word = line_word(&line);
	char *name = line_word(&line);
	int keyword = word ? line_keyword(word, keywords) : KEYWORD_CONFIG;
	enum modrig_rule_kind kind = (enum modrig_rule_kind)keyword;
	bool takes_only_a_name = keyword == KEYWORD_INCLUDE || keyword == MODRIG_RULE_BLACKLIST ||
				 keyword == MODRIG_RULE_MASK;

	if (keyword == KEYWORD_CONFIG) /* It chose between indexes, which we do unasked. */
		return NULL;
	if (keyword < 0 || !name || (!*line && !takes_only_a_name)) {
		report_warning(parser->reporter, "bad-line", origin,
			       "ignoring bad line starting with '%s': %s", word,
			       keyword < 0 ? "no rule starts with that word"
			       : name      ? "it needs a name and something after it"
					   : "it needs a name");
	} else if (keyword == KEYWORD_INCLUDE) {
		warn_of_surplus(parser, line, origin);
		return name;
	} else if (takes_only_a_name) {
		parse_names(parser, kind, name, line, origin);
	} else if (kind == MODRIG_RULE_ALIAS) {
		const char *target = line_word(&line);

		add_rule(parser, kind, name, target ? clean_name(parser, target, origin) : NULL,
			 origin);
		warn_of_surplus(parser, line, origin);
	} else if (kind == MODRIG_RULE_OPTIONS) {
		parse_options(parser, name, line, origin);
	} else if (kind == MODRIG_RULE_INSTALL || kind == MODRIG_RULE_REMOVE) {
		add_rule(parser, kind, name, arena_strdup(parser->arena, line), origin);
	} else {
		parse_dependencies(parser, kind, name, line, origin);
	}
	return NULL;
}

void rules_parse_options_file(const struct rule_parser *parser, const char *module,
			      const char *line, struct modrig_origin origin)
{
	/* For BusyBox it stops the module however it is asked for, which is what a mask does. */
	if (line_keyword(line, keywords) == MODRIG_RULE_BLACKLIST)
		add_rule(parser, MODRIG_RULE_MASK, module, "", origin);
	else
		parse_options(parser, module, line, origin);
}

/* The item after "MODULE.", with a quote that a boot loader put in front moved to the value. */
static const char *item_of(struct arena *arena, const struct param_token *token, const char *name)
{
	const char *value = arena_copy(arena, token->value.data, token->value.size);

	if (!token->value.data)
		return name;
	if (token->text.data[0] == '"')
		return arena_join(arena, name, "=\"", value, "\"");
	return arena_join(arena, name,
			  arena_copy(arena, token->text.data + token->name.size,
				     token->text.size - token->name.size));
}

void rules_parse_command_line(const struct rule_parser *parser, const char *text)
{
	const struct modrig_origin origin = { KERNEL_COMMAND_LINE, 0 };
	struct arena *arena = parser->arena;
	struct modrig_error problem;
	struct param_token token;

	while (params_next(&text, &token)) {
		char *module = arena_copy(arena, token.name.data, token.name.size);
		char *name = module ? strchr(module, '.') : NULL;
		struct list settings = { 0 };

		if (!name || name == module || !name[1] || strchr(name + 1, '.'))
			continue;
		*name++ = '\0';
		if (str_equal(module, "modprobe") && str_equal(name, "blacklist")) {
			char *names = arena_copy(arena, token.value.data, token.value.size);

			if (names)
				add_each_name(parser, MODRIG_RULE_BLACKLIST, names, origin);
			continue;
		}

		const char *item = item_of(arena, &token, name);

		if (item && params_add_item(arena, &settings, item, origin, &problem) == -EINVAL)
			report_warning(parser->reporter, "bad-parameter", origin,
				       "%s: %s; ignoring it", module, problem.message);
		add_options(parser, module, &settings, origin);
	}
}
