#include "format/trie.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/pages.h"
#include "format/trie_format.h"

#define WILDCARDS "*?["

struct trie {
	struct pages file;
	uint32_t root;
};

struct node {
	struct bytes prefix;
	unsigned first, last; /* The children's bytes; @first is above @last if there are none. */
	const uint8_t *children;
	size_t values; /* An offset, or 0. */
};

/* One search. In a tree no byte is met twice, so @budget ends a walk through a damaged one. */
struct walk {
	struct trie *trie;
	size_t budget;
	struct modrig_error *err;
	modrig_entry_fn visit;
	void *data;
	struct bytes name; /* What patterns must match; its @data is NULL to visit them all. */
	char key[LIMIT_NAME_BYTES + 1];
};

/*
 * How far a pattern read so far can match the name: the @length literal bytes since its last
 * wildcard fit at @at, and no earlier. This only prunes; fnmatch has the last word.
 */
struct fit {
	enum {
		FIT_ANCHORED,
		FIT_FLOATING,
		FIT_UNKNOWN
	} kind;
	size_t at, length;
};

static bool is_wildcard(uint8_t byte)
{
	return byte == '*' || byte == '?' || byte == '[';
}

static int damaged(const struct walk *walk)
{
	return fail(walk->err, EBADMSG, "%s is damaged", walk->trie->file.source.name);
}

/* Makes @size bytes at @offset readable; @size is at most a page. */
static inline int need(struct walk *walk, size_t offset, size_t size)
{
	struct pages *file = &walk->trie->file;

	return range_fits(file->size, offset, size) ? pages_need(file, offset, size, walk->err)
						    : damaged(walk);
}

static inline int advance(struct walk *walk, size_t *offset, size_t size)
{
	if (size > walk->budget)
		return damaged(walk);
	walk->budget -= size;
	*offset += size;
	return 0;
}

static inline int take(struct walk *walk, size_t *offset, size_t size, const uint8_t **out)
{
	int status = need(walk, *offset, size);

	if (status < 0)
		return status;
	*out = walk->trie->file.data + *offset;
	return advance(walk, offset, size);
}

static inline int take_string(struct walk *walk, size_t *offset, struct bytes *out)
{
	const struct trie *trie = walk->trie;

	for (size_t at = *offset;;) {
		int status = need(walk, at, 1);

		if (status < 0)
			return status;

		size_t size = PAGE_BYTES - at % PAGE_BYTES;
		const uint8_t *end =
			memchr(trie->file.data + at, '\0',
			       size < trie->file.size - at ? size : trie->file.size - at);

		if (end) {
			*out = (struct bytes){ trie->file.data + *offset,
					       (size_t)(end - trie->file.data) - *offset };
			return advance(walk, offset, out->size + 1);
		}
		at += size;
	}
}

static uint32_t child_of(const struct node *node, unsigned byte)
{
	if (!node->children || byte < node->first || byte > node->last)
		return 0;
	return load_u32(node->children + (size_t)(byte - node->first) * 4, true);
}

/* No writer makes an empty part, so a stretch of zeros is damage and not a miss. */
static int read_node(struct walk *walk, uint32_t reference, struct node *node)
{
	size_t offset = reference & TRIE_OFFSET_MASK;
	const uint8_t *range;
	int status;

	*node = (struct node){ .prefix = bytes_of(""), .first = 1 };
	if (offset < TRIE_HEADER_BYTES ||
	    (reference != walk->trie->root && !(reference & (TRIE_HAS_CHILDREN | TRIE_HAS_VALUES))))
		return damaged(walk);
	if (reference & TRIE_HAS_PREFIX) {
		if ((status = take_string(walk, &offset, &node->prefix)) < 0)
			return status;
		if (!node->prefix.size)
			return damaged(walk);
	}
	if (reference & TRIE_HAS_CHILDREN) {
		if ((status = take(walk, &offset, 2, &range)) < 0)
			return status;
		if (range[0] == 0 || range[0] > range[1] || range[1] >= TRIE_BYTE_VALUES)
			return damaged(walk);
		node->first = range[0];
		node->last = range[1];
		status = take(walk, &offset, (size_t)(node->last - node->first + 1) * 4,
			      &node->children);
		if (status < 0)
			return status;
		if (!child_of(node, node->first) || !child_of(node, node->last))
			return damaged(walk);
	}
	node->values = reference & TRIE_HAS_VALUES ? offset : 0;
	return 0;
}

static int visit_values(struct walk *walk, size_t offset, const char *key)
{
	const uint8_t *word;
	struct bytes text;
	int status = take(walk, &offset, 4, &word);

	if (status < 0)
		return status;

	uint32_t count = load_u32(word, true);

	if (count == 0)
		return damaged(walk);
	for (; count && status == 0; count--) {
		if ((status = take(walk, &offset, 4, &word)) == 0)
			status = take_string(walk, &offset, &text);
		if (status == 0 && walk->visit)
			status = walk->visit(walk->data, key, (const char *)text.data,
					     load_u32(word, true));
	}
	return status;
}

/* Extends @fit by the key's byte before @end; false if no key that starts so can match. */
static inline bool extend(const struct walk *walk, struct fit *fit, size_t end)
{
	struct bytes name = walk->name;
	uint8_t byte = (uint8_t)walk->key[end - 1];
	size_t next = fit->at + fit->length;

	if (fit->kind == FIT_UNKNOWN)
		return true;
	if (byte == '*' || byte == '?') {
		*fit = (struct fit){ FIT_FLOATING, next, 0 };
		return true;
	}
	if (byte == '[' || (byte == '\\' && fit->kind == FIT_FLOATING)) {
		fit->kind = FIT_UNKNOWN;
		return true;
	}
	fit->length++;
	if (next < name.size && name.data[next] == byte)
		return true;
	if (fit->kind == FIT_ANCHORED)
		return false;
	for (const uint8_t *at = name.data + next;
	     (at = memchr(at, byte, name.size - (size_t)(at - name.data))); at++) {
		fit->at = (size_t)(at - name.data) + 1 - fit->length;
		if (memcmp(name.data + fit->at, walk->key + end - fit->length, fit->length) == 0)
			return true;
	}
	return false;
}

static bool key_matches(const struct walk *walk, struct fit fit)
{
	if (!walk->name.data)
		return true;
	if (fit.kind == FIT_ANCHORED)
		return fit.length == walk->name.size;

	/* What precedes the first wildcard has matched already, backslashes and all. */
	size_t literal = strcspn(walk->key, WILDCARDS);

	return fnmatch(walk->key + literal, (const char *)walk->name.data + literal, 0) == 0;
}

/* The children that can matter, as their bytes. Gaps are common, so this does not branch on them.
 */
static unsigned list_children(const struct walk *walk, const struct node *node, struct fit fit,
			      uint8_t *bytes)
{
	unsigned count = 0;

	if (fit.kind == FIT_ANCHORED) {
		uint8_t next = walk->name.data[fit.length];
		const uint8_t few[] = { '*', '?', '[', is_wildcard(next) ? 0 : next };

		for (size_t i = 0; i < sizeof(few); i++) {
			bytes[count] = few[i];
			count += child_of(node, few[i]) != 0;
		}
		return count;
	}

	const uint8_t *child = node->children;

	for (unsigned byte = node->first; byte <= node->last; byte++, child += 4) {
		bytes[count] = (uint8_t)byte;
		count += load_u32(child, HOST_BIG_ENDIAN) != 0;
	}
	return count;
}

static int descend(struct walk *walk, uint32_t reference, size_t length, struct fit fit,
		   unsigned depth)
{
	struct node node;
	int status = read_node(walk, reference, &node);

	if (status < 0)
		return status;
	if (depth > LIMIT_TRIE_DEPTH || node.prefix.size > LIMIT_NAME_BYTES - length)
		return damaged(walk);
	memcpy(walk->key + length, node.prefix.data, node.prefix.size + 1);
	for (size_t i = 1; i <= node.prefix.size && fit.kind != FIT_UNKNOWN; i++) {
		if (!extend(walk, &fit, length + i))
			return 0;
	}
	length += node.prefix.size;
	if (node.values && key_matches(walk, fit))
		status = visit_values(walk, node.values, walk->key);
	if (!node.children)
		return status;
	if (length == LIMIT_NAME_BYTES)
		return damaged(walk);

	uint8_t bytes[TRIE_BYTE_VALUES];
	unsigned count = list_children(walk, &node, fit, bytes);

	for (unsigned i = 0; i < count && status == 0; i++) {
		struct fit further = fit;

		walk->key[length] = (char)bytes[i];
		if (extend(walk, &further, length + 1))
			status = descend(walk, child_of(&node, bytes[i]), length + 1, further,
					 depth + 1);
	}
	return status;
}

/* Leaves @key alone, which is large and need not be zeroed. */
static void walk_start(struct walk *walk, struct trie *trie, modrig_entry_fn visit, void *data,
		       struct modrig_error *err)
{
	walk->trie = trie;
	walk->budget = trie->file.size;
	walk->err = err;
	walk->visit = visit;
	walk->data = data;
	walk->name = (struct bytes){ 0 };
}

static int read_header(struct trie *trie, struct modrig_error *err)
{
	struct walk walk;

	walk_start(&walk, trie, NULL, NULL, err);

	int status = need(&walk, 0, TRIE_HEADER_BYTES);

	if (status < 0)
		return status;
	if (load_u32(trie->file.data, true) != TRIE_MAGIC ||
	    load_u32(trie->file.data + 4, true) >> 16 != TRIE_VERSION >> 16)
		return fail(err, EBADMSG, "%s is not a module index", trie->file.source.name);
	trie->root = load_u32(trie->file.data + 8, true);
	if (!(trie->root & ~TRIE_OFFSET_MASK) && trie->root != trie->file.size)
		return damaged(&walk);
	return 0;
}

int trie_open(const struct source *source, struct trie **out, struct modrig_error *err)
{
	if (source->size > LIMIT_TEXT_BYTES)
		return fail(err, EBADMSG, "%s is too large for a module index", source->name);

	struct trie *trie = malloc(sizeof(*trie));

	if (!trie)
		return fail_memory(err);
	trie->root = TRIE_HEADER_BYTES;

	int status = pages_open(&trie->file, source, err);

	if (status == 0 && source->size)
		status = read_header(trie, err);
	if (status < 0)
		trie_close(trie);
	else
		*out = trie;
	return status;
}

void trie_close(struct trie *trie)
{
	if (trie)
		pages_close(&trie->file);
	free(trie);
}

struct collector {
	struct arena *arena;
	struct list *values;
	struct modrig_error *err;
};

static int collect(void *data, const char *key, const char *value, uint32_t priority)
{
	struct collector *collector = data;

	(void)key;
	if (!trie_values_add(collector->arena, collector->values, value, priority))
		return fail_memory(collector->err);
	return 0;
}

int trie_find(struct trie *trie, const char *key, struct arena *arena, struct list *values,
	      struct modrig_error *err)
{
	struct collector collector = { arena, values, err };
	struct walk walk;
	struct node node;

	walk_start(&walk, trie, collect, &collector, err);
	for (uint32_t reference = trie->root; reference;
	     reference = child_of(&node, (uint8_t)*key++)) {
		int status = read_node(&walk, reference, &node);

		if (status < 0 ||
		    strncmp(key, (const char *)node.prefix.data, node.prefix.size) != 0)
			return status;
		key += node.prefix.size;
		if (!*key)
			return node.values ? visit_values(&walk, node.values, key) : 0;
	}
	return 0;
}

int trie_match(struct trie *trie, const char *name, struct arena *arena, struct list *values,
	       struct modrig_error *err)
{
	struct collector collector = { arena, values, err };
	struct walk walk;

	walk_start(&walk, trie, collect, &collector, err);
	walk.name = bytes_of(name);

	int status = descend(&walk, trie->root, 0, (struct fit){ FIT_ANCHORED, 0, 0 }, 0);

	trie_values_sort(values);
	return status;
}

int trie_read_all(struct trie *trie, struct modrig_error *err)
{
	return pages_read_all(&trie->file, err);
}

int trie_each(struct trie *trie, modrig_entry_fn visit, void *data, struct modrig_error *err)
{
	struct walk walk;
	int status = trie_read_all(trie, err);

	walk_start(&walk, trie, visit, data, err);
	return status < 0 ? status
			  : descend(&walk, trie->root, 0, (struct fit){ FIT_UNKNOWN, 0, 0 }, 0);
}

bool trie_values_add(struct arena *arena, struct list *values, const char *text, uint32_t priority)
{
	struct trie_value *value = arena_new(arena, struct trie_value);

	if (value)
		*value = (struct trie_value){ text, priority, values->count };
	return list_add(arena, values, value);
}

static int compare_values(const void *left, const void *right)
{
	const struct trie_value *a = *(const struct trie_value *const *)left;
	const struct trie_value *b = *(const struct trie_value *const *)right;

	if (a->priority != b->priority)
		return a->priority < b->priority ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

void trie_values_sort(struct list *values)
{
	list_sort(values, compare_values);
}
