/* The lists that a kernel's build leaves beside its modules. */
#include "depgen/depgen.h"
#include "sys/file.h"

int depgen_read_input(const struct modrig_tree *tree, const char *name,
		      const struct reporter *reporter, struct arena *arena, char **out,
		      size_t *size, struct modrig_error *err)
{
	const char *path = tree_file(tree, arena, name);
	struct modrig_error problem;

	if (!path)
		return fail_memory(err);
	*out = NULL;

	int status = file_read(path, arena, out, size, &problem);

	if (!file_is_absent(status))
		return status < 0 ? fail_with(err, &problem) : 0;
	report_warning(reporter, "missing-list", NO_ORIGIN, "could not open %s at %s: %s", name,
		       tree->directory, strerror(-status));
	return 0;
}
