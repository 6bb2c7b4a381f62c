/* What the indexes need from one module, packed into one block that can also be cached. */
#pragma once

#include "tree/image.h"

/* Raise this whenever the same file would give other facts. */
#define FACTS_VERSION "1"

/* Each part is a run of strings, for records_next(). */
enum fact {
	FACT_EXPORTS, /* Read both of these with facts_next_symbol(). */
	FACT_IMPORTS,
	FACT_ALIASES,
	FACT_SOFTDEPS,
	FACT_WEAKDEPS,
	FACT_DEPENDS,
	FACT_REFUSED, /* Text that would break or forge a line of an index. */
	FACT_COUNT
};

/* Packs the facts of @image into @out, in place of what it held. */
int facts_extract(struct modrig_image *image, bool with_crcs, struct text *out,
		  struct modrig_error *err);

/* One part of @facts; empty if they are empty or malformed. */
struct bytes facts_part(struct bytes facts, enum fact part);

/* Takes a symbol off @part, and sets @out's name, CRC and weakness. Returns false at the end. */
bool facts_next_symbol(struct bytes *part, struct modrig_symbol *out);

/* Whether @text has no control character, and none of @also_refused. */
bool text_is_plain(const char *text, const char *also_refused);
