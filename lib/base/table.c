#include "base/table.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 32);
}

static uint32_t hash_of(const char *key, size_t length)
{
	uint64_t hash = length;
	uint64_t word = 0;

	if (length < sizeof(word)) {
		for (size_t i = 0; i < length; i++)
			word = word << 8 | (unsigned char)key[i];
	} else {
		for (size_t i = 0; i + sizeof(word) < length; i += sizeof(word)) {
			memcpy(&word, key + i, sizeof(word));
			hash = mix(hash, word);
		}
		memcpy(&word, key + length - sizeof(word), sizeof(word));
	}
	return (uint32_t)mix(mix(hash, word), 0);
}

static struct table_slot *probe(const struct table *table, const char *key, size_t length,
				uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct table_slot *slot = &table->slots[at & (table->capacity - 1)];

		if (!slot->key || (slot->hash == hash && slot->length == length &&
				   memcmp(slot->key, key, length) == 0))
			return slot;
	}
}

void *table_find(const struct table *table, const char *key, size_t length)
{
	return table->count ? probe(table, key, length, hash_of(key, length))->value : NULL;
}

void *table_get(const struct table *table, const char *key)
{
	return table_find(table, key, strlen(key));
}

bool table_reserve(struct arena *arena, struct table *table, size_t count)
{
	struct table larger = { .count = table->count,
				.capacity = table->capacity ? table->capacity : 8 };

	while (count > larger.capacity / 4 * 3)
		larger.capacity *= 2;
	if (larger.capacity == table->capacity)
		return true;
	larger.slots = arena_array(arena, larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < table->capacity; i++) {
		const struct table_slot *slot = &table->slots[i];

		if (slot->key)
			*probe(&larger, slot->key, slot->length, slot->hash) = *slot;
	}
	*table = larger;
	return true;
}

void **table_place(struct arena *arena, struct table *table, const char *key, size_t length)
{
	if (!table_reserve(arena, table, table->count + 1))
		return NULL;

	uint32_t hash = hash_of(key, length);
	struct table_slot *slot = probe(table, key, length, hash);

	if (!slot->key) {
		*slot = (struct table_slot){ .key = key, .hash = hash, .length = (uint32_t)length };
		table->count++;
	}
	return &slot->value;
}

bool table_put(struct arena *arena, struct table *table, const char *key, const void *value)
{
	void **place = key ? table_place(arena, table, key, strlen(key)) : NULL;

	if (place)
		memcpy(place, &value, sizeof(value));
	return place;
}

bool table_add(struct arena *arena, struct table *table, const char *key)
{
	return key && !table_get(table, key) && table_put(arena, table, key, key);
}
