/* Where the kernel has put a loaded module. */
#include <stdlib.h>

#include "sys/running.h"

int modrig_loaded_sections(const char *name, const struct modrig_placements **out,
			   struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct list names = { 0 };
	struct list found = { 0 };
	int status = running_list(arena_join(&arena, "/sys/module/", name, "/sections"), &arena,
				  &names, err);

	LIST_EACH(const char *, title, &names) {
		struct modrig_placement *section = arena_new(&arena, struct modrig_placement);
		const char *attribute = arena_join(&arena, "sections/", title);
		char *text = NULL;

		if (status == 0 && attribute)
			status = running_attribute(name, attribute, &arena, &text, err);
		if (text && list_add(&arena, &found, section))
			*section = (struct modrig_placement){ title, strtoull(text, NULL, 16) };
	}

	struct modrig_placements sections = LIST_VIEW(found);

	return arena_publish(&arena, status, sections, out, err);
}
