#include "check/param_types.h"

#include <stdlib.h>
#include <strings.h>

#include "base/bytes.h"
#include "base/str.h"

#define CHARP_BYTES 1024
#define NATIVE_BITS 1

static const struct {
	char name[17];
	uint8_t kind;
	uint8_t bits;
	bool is_signed;
} standard_types[] = {
	{ "byte", PARAM_NUMBER, 8, false },
	{ "short", PARAM_NUMBER, 16, true },
	{ "ushort", PARAM_NUMBER, 16, false },
	{ "int", PARAM_NUMBER, 32, true },
	{ "uint", PARAM_NUMBER, 32, false },
	{ "hexint", PARAM_NUMBER, 32, false },
	{ "long", PARAM_NUMBER, NATIVE_BITS, true },
	{ "ulong", PARAM_NUMBER, NATIVE_BITS, false },
	{ "ullong", PARAM_NUMBER, 64, false },
	{ "bool", PARAM_FLAG, 0, false },
	{ "bint", PARAM_FLAG, 0, false },
	{ "bool_enable_only", PARAM_FLAG, 0, false },
	{ "invbool", PARAM_BOOLEAN, 0, false },
	{ "charp", PARAM_POINTER, 0, false },
	{ "string", PARAM_BUFFER, 0, false },
};

struct param_type param_type_named(const char *name, bool is_64)
{
	const char *element = name ? str_after(name, "array of ") : NULL;
	struct param_type type = { 0 };

	for (size_t i = 0; name && i < COUNT_OF(standard_types); i++) {
		unsigned bits = standard_types[i].bits;

		if (!str_equal(element ? element : name, standard_types[i].name))
			continue;
		if (bits == NATIVE_BITS)
			bits = is_64 ? 64 : 32;
		type.kind = standard_types[i].kind;
		type.is_array = element != NULL;
		type.is_signed = standard_types[i].is_signed;
		type.most = bits ? UINT64_MAX >> (64 - bits + type.is_signed) : 0;
	}
	return type;
}

/* As kstrtoll() and kstrtoull(): one sign, a base by prefix, and one newline at most. */
static bool parse_number(const struct param_type *type, const char *at, const char *end,
			 uint64_t *out)
{
	bool negative = type->is_signed && *at == '-';
	char *rest;

	at += negative || *at == '+';
	/* Newer C libraries also know a prefix for binary. */
	if (*at < '0' || *at > '9' || at[1] == 'b' || at[1] == 'B')
		return false;
	errno = 0;

	uint64_t size = strtoull(at, &rest, 0);

	*out = negative ? -size : size;
	return !errno && rest + (*rest == '\n') == end && size <= type->most + negative;
}

/* As kstrtobool(), which looks no further than it must. */
static bool parse_boolean(const char *at, uint64_t *out)
{
	*out = (*at && strchr("yYtT1", *at)) || strncasecmp(at, "on", 2) == 0;
	return *out || (*at && strchr("nNfF0", *at)) || strncasecmp(at, "of", 2) == 0;
}

/* Sets *@out only for a number or a boolean. */
static bool parse_item(const struct param_type *type, const char *at, size_t length, uint64_t *out)
{
	if (type->kind == PARAM_NUMBER)
		return parse_number(type, at, at + length, out);
	if (type->kind == PARAM_FLAG || type->kind == PARAM_BOOLEAN)
		return parse_boolean(at, out);
	return type->kind != PARAM_POINTER || length <= CHARP_BYTES;
}

bool param_type_accepts(const struct param_type *type, const char *value)
{
	uint64_t unused;

	if (!value)
		return type->kind == PARAM_OWN || (type->kind == PARAM_FLAG && !type->is_array);
	for (;;) {
		size_t length = strcspn(value, type->is_array ? "," : "");

		if (!parse_item(type, value, length, &unused))
			return false;
		if (!value[length])
			return true;
		value += length + 1;
	}
}

bool param_values_equal(const struct param_type *type, const char *a, const char *b)
{
	uint64_t first = 0;
	uint64_t second = 1;

	a = a ? a : "y";
	b = b ? b : "y";
	if (!type->is_array) {
		parse_item(type, a, strlen(a), &first);
		parse_item(type, b, strlen(b), &second);
	}
	return first == second || str_equal(a, b);
}

const char *param_type_wants(const struct param_type *type, struct arena *arena)
{
	const char *one = type->kind == PARAM_POINTER  ? "text of up to 1024 bytes"
			  : type->kind == PARAM_BUFFER ? "text"
						       : "y, n, 1, 0, on or off";

	if (type->kind == PARAM_NUMBER)
		one = arena_printf(arena, "a whole number from %lld to %llu",
				   type->is_signed ? -(long long)type->most - 1 : 0,
				   (unsigned long long)type->most);
	return arena_join(arena, type->is_array ? "a list with commas, each item " : "", one);
}
