#include "base/options.h"

#include <string.h>

int options_copy(void *ours, size_t size, const void *theirs, struct modrig_error *err)
{
	size_t their_size = 0;

	memset(ours, 0, size);
	if (theirs) {
		memcpy(&their_size, theirs, sizeof(their_size));
		if (their_size < sizeof(their_size))
			return fail(err, EINVAL, "the options' size field is not set");
		memcpy(ours, theirs, their_size < size ? their_size : size);
	}
	for (size_t at = size; at < their_size; at++) {
		if (((const char *)theirs)[at])
			return fail(err, E2BIG, "an option needs a later libmodrig");
	}
	memcpy(ours, &size, sizeof(size));
	return 0;
}
