/*
 * No tree is built. Each node is a range of entries that share their first bytes; splitting it by
 * the next byte is one step of a radix sort and gives the children. Nodes are written parent first
 * and children in byte order, as kmod 34 does.
 */
#include "format/trie_writer.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "format/trie_format.h"

struct entry {
	const char *key;
	const char *value;
	uint32_t priority;
	uint32_t sequence;
};

/* A node that is yet to be written. */
struct node {
	uint32_t start, count;
	uint32_t depth;        /* How many bytes of their keys lead to it. */
	uint32_t level;        /* How many nodes do. */
	uint32_t reference_at; /* Where its parent refers to it. */
};

struct build {
	struct entry *entries;
	struct entry *spare;
	struct node *pending; /* A stack. Its ranges never overlap, which bounds its size. */
	size_t pending_count;
	struct text *out;
	bool is_too_deep; /* For our reader. */
};

/* How a node's entries spread over the next byte; those that end here count under 0. */
struct spread {
	uint32_t counts[TRIE_BYTE_VALUES];
	unsigned first, last; /* Of the children; @last is 0 if there are none. */
};

bool trie_key_is_valid(const char *key)
{
	size_t length = strlen(key);
	uint64_t seen = 0;
	size_t at = 0;

	for (uint64_t word; at + sizeof(word) <= length; at += sizeof(word)) {
		memcpy(&word, key + at, sizeof(word));
		seen |= word;
	}
	for (; at < length; at++)
		seen |= (unsigned char)key[at];
	return length <= LIMIT_NAME_BYTES && !(seen & 0x8080808080808080U);
}

void trie_writer_add(struct trie_writer *writer, const char *key, const char *value,
		     uint32_t priority)
{
	struct entry entry = { key, value, priority,
			       (uint32_t)(writer->entries.size / sizeof(entry)) };

	text_add_bytes(&writer->entries, &entry, sizeof(entry));
}

static void add_u32(struct text *out, uint32_t value)
{
	value = htobe32(value);
	text_add_bytes(out, &value, sizeof(value));
}

static size_t shared_length(const struct entry *entries, size_t count, size_t depth)
{
	const char *first = entries[0].key + depth;
	size_t shared = strlen(first);

	/* From the far end, where the keys are likeliest to differ. */
	while (--count && shared) {
		const char *other = entries[count].key + depth;
		size_t length = 0;

		while (length < shared && other[length] == first[length])
			length++;
		shared = length;
	}
	return shared;
}

static void split(struct entry *entries, size_t count, size_t depth, struct entry *spare,
		  struct spread *spread)
{
	uint32_t next[TRIE_BYTE_VALUES];
	unsigned previous = 0;
	bool in_order = true;

	*spread = (struct spread){ .first = TRIE_BYTE_VALUES };
	for (size_t i = 0; i < count; i++) {
		unsigned byte = (unsigned char)entries[i].key[depth];

		spread->counts[byte]++;
		if (byte && byte < spread->first)
			spread->first = byte;
		if (byte > spread->last)
			spread->last = byte;
		in_order &= byte >= previous;
		previous = byte;
	}
	if (in_order)
		return;
	next[0] = 0;
	for (uint32_t byte = spread->first, at = spread->counts[0]; byte <= spread->last; byte++) {
		next[byte] = at;
		at += spread->counts[byte];
	}
	memcpy(spare, entries, count * sizeof(*entries));
	for (size_t i = 0; i < count; i++)
		entries[next[(unsigned char)spare[i].key[depth]]++] = spare[i];
}

static void write_children(struct build *build, struct node node, const struct spread *spread)
{
	size_t size = 2 + (spread->last - spread->first + 1) * sizeof(uint32_t);
	char *table = text_reserve(build->out, size);
	uint32_t end = node.start + node.count;

	if (!table)
		return;
	memset(table, 0, size);
	table[0] = (char)spread->first;
	table[1] = (char)spread->last;
	build->out->size += size;

	size_t reference_at = build->out->size;

	for (unsigned byte = spread->last; byte >= spread->first; byte--) {
		uint32_t count = spread->counts[byte];

		reference_at -= sizeof(uint32_t);
		end -= count;
		if (count)
			build->pending[build->pending_count++] =
				(struct node){ end, count, node.depth + 1, node.level + 1,
					       (uint32_t)reference_at };
	}
}

/* Among equal priorities kmod puts the latest first. */
static int compare_values(const void *left, const void *right)
{
	const struct entry *a = left;
	const struct entry *b = right;

	if (a->priority != b->priority)
		return a->priority < b->priority ? -1 : 1;
	return (a->sequence < b->sequence) - (a->sequence > b->sequence);
}

static void write_values(struct text *out, struct entry *entries, uint32_t count)
{
	if (count > 1)
		qsort(entries, count, sizeof(*entries), compare_values);
	add_u32(out, count);
	for (uint32_t i = 0; i < count; i++) {
		add_u32(out, entries[i].priority);
		text_add_bytes(out, entries[i].value, strlen(entries[i].value) + 1);
	}
}

static void write_node(struct build *build, struct node node)
{
	struct entry *entries = build->entries + node.start;
	uint32_t reference = (uint32_t)build->out->size;
	uint32_t value_count = node.count;
	size_t prefix = node.depth ? shared_length(entries, node.count, node.depth) : 0;

	build->is_too_deep |= node.level > LIMIT_TRIE_DEPTH;
	if (prefix) {
		reference |= TRIE_HAS_PREFIX;
		text_add_bytes(build->out, entries[0].key + node.depth, prefix);
		text_add_char(build->out, '\0');
		node.depth += (uint32_t)prefix;
	}
	if (node.count > 1 || entries[0].key[node.depth]) {
		struct spread spread;

		split(entries, node.count, node.depth, build->spare, &spread);
		value_count = spread.counts[0];
		if (spread.last) {
			reference |= TRIE_HAS_CHILDREN;
			write_children(build, node, &spread);
		}
	}
	if (value_count) {
		reference |= TRIE_HAS_VALUES;
		write_values(build->out, entries, value_count);
	}
	reference = htobe32(reference);
	if (!build->out->failed)
		memcpy(build->out->data + node.reference_at, &reference, sizeof(reference));
}

int trie_writer_finish(struct trie_writer *writer, const char *name, struct text *out,
		       struct modrig_error *err)
{
	size_t count = writer->entries.size / sizeof(struct entry);
	struct build build = {
		.entries = (void *)writer->entries.data,
		.spare = malloc((count + 1) * sizeof(*build.spare)),
		.pending = malloc((count + 1) * sizeof(*build.pending)),
		.out = out,
	};
	bool ready = build.spare && build.pending && !writer->entries.failed;

	add_u32(out, TRIE_MAGIC);
	add_u32(out, TRIE_VERSION);
	add_u32(out, TRIE_HEADER_BYTES);
	if (ready && count)
		build.pending[build.pending_count++] =
			(struct node){ .count = (uint32_t)count,
				       .reference_at = TRIE_HEADER_BYTES - sizeof(uint32_t) };
	while (build.pending_count && !out->failed && out->size <= TRIE_OFFSET_MASK)
		write_node(&build, build.pending[--build.pending_count]);
	free(build.spare);
	free(build.pending);
	text_release(&writer->entries);
	if (out->size > TRIE_OFFSET_MASK)
		return fail(err, EFBIG, "%s: over the 256 MiB that an index can hold", name);
	if (build.is_too_deep)
		return fail(err, EFBIG, "%s: names branch more than the limit of %u times", name,
			    LIMIT_TRIE_DEPTH);
	return ready && !out->failed ? 0 : fail_memory(err);
}
