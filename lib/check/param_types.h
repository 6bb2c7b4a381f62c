/* The kernel's standard parameter types, and the values that each accepts. */
#pragma once

#include "base/arena.h"

/* A `parmtype`, such as "array of int". A zeroed one is a driver's own, and accepts anything. */
struct param_type {
	enum {
		PARAM_OWN,
		PARAM_NUMBER,
		PARAM_FLAG, /* A boolean whose bare name means true. */
		PARAM_BOOLEAN,
		PARAM_POINTER,
		PARAM_BUFFER,
	} kind;
	bool is_array;
	bool is_signed;
	uint64_t most;
};

/* @name may be NULL. @is_64 gives the size of a long. */
struct param_type param_type_named(const char *name, bool is_64);

/* @value is NULL for a bare name. Only the kernel knows how long a buffer or an array may be. */
bool param_type_accepts(const struct param_type *type, const char *value);

/* Whether two accepted values mean the same, as 0x10 and 16 do. */
bool param_values_equal(const struct param_type *type, const char *a, const char *b);

/* What a standard type takes, such as "a whole number from 0 to 255". */
const char *param_type_wants(const struct param_type *type, struct arena *arena);
