/* The writer of kmod's binary indexes. */
#pragma once

#include "base/text.h"

/* A zeroed writer is empty and ready. */
struct trie_writer {
	struct text entries;
};

/* Whether the format can hold @key: it is ASCII, and within LIMIT_NAME_BYTES. */
bool trie_key_is_valid(const char *key);

/* Both strings are borrowed until the end, and @key is valid. Keys may come in any order. */
void trie_writer_add(struct trie_writer *writer, const char *key, const char *value,
		     uint32_t priority);

/*
 * Puts the index called @name in the empty @out, and releases @writer. Returns -EFBIG if it is too
 * large or too deep to be read.
 */
int trie_writer_finish(struct trie_writer *writer, const char *name, struct text *out,
		       struct modrig_error *err);
