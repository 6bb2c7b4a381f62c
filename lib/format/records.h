/* Runs of NUL-terminated strings: .modinfo, modules.builtin.modinfo and string sections. */
#pragma once

#include "format/elf.h"

/* A section's contents, copied if need be so that its last string ends. Empty if absent. */
int records_read(const struct elf *elf, const char *section, struct bytes *out,
		 struct modrig_error *err);

/* Takes the next non-empty string off @records; NULL at the end. */
const char *records_next(struct bytes *records);

/* Takes strings off @records up to the next "@key=VALUE", and gives VALUE; NULL at the end. */
const char *records_next_value(struct bytes *records, const char *key);

/* The first value for @key, or NULL. */
static inline const char *records_value(struct bytes records, const char *key)
{
	return records_next_value(&records, key);
}
