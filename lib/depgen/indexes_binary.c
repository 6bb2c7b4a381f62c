#include "base/limits.h"
#include "base/str.h"
#include "depgen/indexes.h"
#include "format/name.h"
#include "format/records.h"
#include "format/trie_writer.h"

/* A NULL @key comes from a failed allocation, which the draft's arena has recorded. */
static void add_entry(struct draft *draft, struct trie_writer *writer, const char *key,
		      const char *value, uint32_t priority)
{
	if (key && trie_key_is_valid(key))
		trie_writer_add(writer, key, value, priority);
	else if (key)
		report_warning(&draft->reporter, "bad-key", NO_ORIGIN,
			       "%s can only hold ASCII names of up to %u bytes, so it lacks '%s'",
			       draft->name, LIMIT_NAME_BYTES, key);
}

static int finish(struct draft *draft, struct trie_writer *writer)
{
	return trie_writer_finish(writer, draft->name, &draft->contents, &draft->error);
}

/* @alias normalised, or NULL if it is invalid. */
static const char *alias_key(struct draft *draft, const char *alias, const char *module)
{
	if (!strpbrk(alias, "-[]"))
		return alias;

	char *key = arena_strdup(&draft->arena, alias);

	if (!key || alias_normalise(key))
		return key;
	depgen_report(&draft->reporter, WARNING, "bad-alias", module, "Unmatched bracket in %s",
		      alias);
	return NULL;
}

int draft_dep_bin(struct draft *draft)
{
	struct trie_writer writer = { 0 };

	LIST_EACH(const struct depgen_module *, module, &draft->run->modules)
		add_entry(draft, &writer, module->name, module->line, module->index);
	return finish(draft, &writer);
}

int draft_alias_bin(struct draft *draft)
{
	struct trie_writer writer = { 0 };

	LIST_EACH(const struct depgen_module *, module, &draft->run->modules) {
		struct bytes aliases = facts_part(module->facts, FACT_ALIASES);
		struct table seen = { 0 };

		for (const char *alias; (alias = records_next(&aliases));) {
			const char *key = alias_key(draft, alias, module->name);

			if (key && draft->run->options.report_duplicates &&
			    !table_add(&draft->arena, &seen, key) && !draft->arena.failed)
				depgen_report(&draft->reporter, WARNING, "duplicate-alias",
					      module->name, "duplicate module alias: %s %s", key,
					      module->name);
			add_entry(draft, &writer, key, module->name, module->index);
		}
	}
	return finish(draft, &writer);
}

int draft_symbols_bin(struct draft *draft)
{
	struct trie_writer writer = { 0 };

	LIST_EACH(const struct depgen_export *, export, &draft->run->exports) {
		if (!export->is_displaced)
			add_entry(draft, &writer,
				  arena_join(&draft->arena, "symbol:", export->symbol.name),
				  export->module->name, export->module->index);
	}
	return finish(draft, &writer);
}

/* Without their source, both indexes of built-ins are empty files, as kmod's are. */
int draft_builtin_bin(struct draft *draft)
{
	struct trie_writer writer = { 0 };
	char *lines = NULL;
	int status = depgen_read_input(draft->run->tree, "modules.builtin", &draft->reporter,
				       &draft->arena, &lines, NULL, &draft->error);

	if (!lines)
		return status;
	for (const char *line; (line = str_next_line(&lines));) {
		if ((line[0] | 0x20) >= 'a' && (line[0] | 0x20) <= 'z')
			add_entry(draft, &writer, name_of_module(&draft->arena, line), "", 0);
		else
			depgen_report(&draft->reporter, ERROR, "bad-line", NULL,
				      "Invalid modules.builtin line: %s", line);
	}
	return finish(draft, &writer);
}

int draft_builtin_alias_bin(struct draft *draft)
{
	struct trie_writer writer = { 0 };
	char *contents = NULL;
	size_t size = 0;
	int status =
		depgen_read_input(draft->run->tree, "modules.builtin.modinfo", &draft->reporter,
				  &draft->arena, &contents, &size, &draft->error);

	if (!contents)
		return status;

	struct bytes records = { (const uint8_t *)contents, size + 1 };

	for (const char *record; (record = records_next(&records));) {
		const char *dot = strchrnul(record, '.');
		const char *alias = str_after(dot, ".alias=");
		const char *name =
			alias ? arena_copy(&draft->arena, record, (size_t)(dot - record)) : NULL;

		if (name)
			add_entry(draft, &writer, alias_key(draft, alias, name), name, 0);
	}
	return finish(draft, &writer);
}
