/* What a kernel looks at in a module file. */
#pragma once

#include "base/list.h"
#include "format/symbols.h"
#include "tree/image.h"

struct subject {
	const char *name;
	const char *path;
	/* Why no kernel would take the file. If set, the fields below may not be. */
	const char *flaw;
	const char *flaw_kind;
	const char *flaw_advice;

	const char *machine;
	const char *vermagic; /* Or NULL. */
	const char *license;  /* Or NULL. */
	uint64_t record_size; /* Of its struct module. */
	bool is_livepatch;
	bool has_versions; /* A table of them, even an empty one. */
	bool has_layout_crc;
	uint32_t layout_crc;
	struct list imports, exports; /* Of struct modrig_symbol. */
	struct list namespaces;
	bool uses_gpl_only; /* Among imports that have been judged and dropped. */
};

/* Reads the open @image, in whose arena the result lies. */
void subject_read(struct modrig_image *image, struct subject *out);

/* The same after opening @path. The caller closes @image. */
void subject_open(struct modrig_image *image, const char *path, struct subject *out);

bool subject_is_proprietary(const struct subject *subject);

/* Whether its vermagic starts with @release. */
bool subject_is_for(const struct subject *subject, const char *release);
