/* The name that someone probably meant. */
#pragma once

#include "base/list.h"

/*
 * The first of the strings in @candidates that is fewest edits from @name, or NULL if none is
 * near enough to be a slip of the hand. Case is ignored, a dash equals an underscore, and swapping
 * two neighbours is one edit.
 */
const char *nearest_name(const char *name, const struct list *candidates);

/* By the same measure; equal names count too. */
bool is_one_edit_from(const char *name, const char *other);
