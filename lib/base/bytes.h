/* Bounds-checked access to untrusted binary data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct bytes {
	const uint8_t *data;
	size_t size;
};

static inline struct bytes bytes_of(const char *text)
{
	return (struct bytes){ (const uint8_t *)text, strlen(text) };
}

/* Subtracts instead of adding, so that a huge offset cannot wrap around. */
static inline bool range_fits(uint64_t total, uint64_t offset, uint64_t size)
{
	return offset <= total && size <= total - offset;
}

static inline bool bytes_slice(struct bytes in, uint64_t offset, uint64_t size, struct bytes *out)
{
	if (!range_fits(in.size, offset, size))
		return false;
	*out = (struct bytes){ in.data + offset, (size_t)size };
	return true;
}

static inline bool bytes_start_with(struct bytes in, const void *prefix, size_t size)
{
	return in.size >= size && memcmp(in.data, prefix, size) == 0;
}

/* The string at @offset, or NULL if it does not end inside @in. */
static inline const char *bytes_string(struct bytes in, uint64_t offset)
{
	if (offset >= in.size)
		return NULL;
	if (in.data[in.size - 1] != '\0' &&
	    !memchr(in.data + offset, '\0', in.size - (size_t)offset))
		return NULL;
	return (const char *)in.data + offset;
}

/* Unaligned integers, for a range that has been checked. */
#define HOST_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint16_t load_u16(const uint8_t *at, bool big_endian)
{
	uint16_t value;

	memcpy(&value, at, sizeof(value));
	return big_endian == HOST_BIG_ENDIAN ? value : __builtin_bswap16(value);
}

static inline uint32_t load_u32(const uint8_t *at, bool big_endian)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return big_endian == HOST_BIG_ENDIAN ? value : __builtin_bswap32(value);
}

static inline uint64_t load_u64(const uint8_t *at, bool big_endian)
{
	uint64_t value;

	memcpy(&value, at, sizeof(value));
	return big_endian == HOST_BIG_ENDIAN ? value : __builtin_bswap64(value);
}

static inline bool bytes_u32(struct bytes in, uint64_t offset, bool big_endian, uint32_t *out)
{
	if (!range_fits(in.size, offset, sizeof(*out)))
		return false;
	*out = load_u32(in.data + offset, big_endian);
	return true;
}
