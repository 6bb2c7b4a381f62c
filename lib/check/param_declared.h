/* The parameters that a module declares. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "check/param_types.h"
#include "tree/image.h"

struct declaration {
	const char *name;        /* As the kernel knows it. */
	const char *type_name;   /* Or NULL. */
	const char *description; /* Or NULL. */
	struct param_type type;
	bool has_symbol;
	uint16_t mode; /* Of its file in sysfs, if it has a symbol. */
};

/* A zeroed set is empty and ready. */
struct declarations {
	struct list all; /* Of struct declaration. */
	struct table by_name;
};

/* From `parm` and `parmtype` records, which callbacks without a description lack. */
void declarations_from_records(struct bytes records, bool is_64, struct arena *arena,
			       struct declarations *out);

/* From the records and the symbols of an open image, which must outlast @out. */
int declarations_read(struct modrig_image *image, struct declarations *out,
		      struct modrig_error *err);

/* The declaration of @name, added if need be; NULL if memory runs out. Borrows @name. */
struct declaration *declarations_add(struct declarations *declared, struct arena *arena,
				     const char *name);

/* Also knows the parameters that the kernel takes for any module. NULL if there is none. */
const struct declaration *declarations_find(const struct declarations *declared,
					    struct arena *arena, const char *name);
