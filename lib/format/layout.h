/* The memory that the kernel gives a module, worked out as its layout_sections() does. */
#pragma once

#include "format/elf.h"

/* What the module's vermagic says of its kernel. */
struct layout_rules {
	bool can_unload;         /* Otherwise exit code is freed with init code. */
	bool symbols_share_data; /* From Linux 6.4; before that they start a page of their own. */
};

enum modrig_residence layout_residence(const struct elf_section *section,
				       struct layout_rules rules);

/* Sets @core, @init and @per_cpu of @out. */
int layout_measure(const struct elf *elf, struct layout_rules rules, struct modrig_inspection *out,
		   struct modrig_error *err);
