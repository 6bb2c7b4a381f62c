/* Handing one module file to the kernel, by the best way that it has. */
#pragma once

#include "tree/image.h"

/*
 * Loads the open @image; of @flags only the MODRIG_FORCE_ ones count. Returns 0, a negative errno
 * with @err set if the kernel was not reached, or the kernel's errno as a positive number.
 */
int handover(struct modrig_image *image, const char *parameters, unsigned flags,
	     struct modrig_error *err);
