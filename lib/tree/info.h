/* What a module says about itself: .modinfo, or its part of modules.builtin.modinfo. */
#pragma once

#include "format/signature.h"
#include "tree/image.h"
#include "tree/tree.h"

/*
 * Adds a struct modrig_parameter to @parameters for each one that the .modinfo @records declare,
 * in modinfo's order. Strings are copied. Only memory can fail, which @arena records.
 */
void info_parameters(struct bytes records, struct arena *arena, struct list *parameters);

/* The records of the built-in @name, as a .modinfo would have them; empty if there are none. */
int info_builtin_records(struct modrig_tree *tree, const char *name, struct arena *arena,
			 struct bytes *out, struct modrig_error *err);

/* The records of @module's file or built-in, in @arena. Returns -ENOENT if it is neither. */
int info_records(struct modrig_tree *tree, const struct modrig_module *module, struct arena *arena,
		 struct bytes *out, struct modrig_error *err);

/* Sets only the name and path that a module file at @path has. */
int info_identify(const char *path, struct arena *arena, struct modrig_info *out,
		  struct modrig_error *err);

/*
 * Fills @out, in @arena, from an open image. With a @field, only what that key needs is read.
 * After a failure @out may still have its name and path.
 */
int info_of_image(struct modrig_image *image, const char *field, struct arena *arena,
		  struct modrig_info *out, struct modrig_error *err);

/* The same for a file or a built-in. @image is a closed one, lent for its buffers. */
int info_of_module(struct modrig_tree *tree, const struct modrig_module *module, const char *field,
		   struct modrig_image *image, struct arena *arena, struct modrig_info *out,
		   struct modrig_error *err);

/* Opens @module's file, even if it has been recompressed since it was indexed. */
int info_open(const struct modrig_module *module, struct modrig_image *image, struct arena *arena,
	      struct modrig_error *err);

/* @bytes as modinfo shows a key: "0A:FF", with a line break after every 20. */
const char *info_hex(struct arena *arena, struct bytes bytes);
