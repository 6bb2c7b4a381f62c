/* Public option structs, which carry their size so that they can grow. */
#pragma once

#include "base/error.h"

/*
 * Copies a caller's struct, or NULL, over ours of @size bytes and zeroes what it lacks. Fails if
 * the caller was built for a later library and set an option that this one does not have.
 */
int options_copy(void *ours, size_t size, const void *theirs, struct modrig_error *err);
