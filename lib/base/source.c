#include "base/source.h"

#include <inttypes.h>
#include <unistd.h>

static int check_range(const struct source *source, uint64_t offset, uint64_t size,
		       struct modrig_error *err)
{
	if (range_fits(source->size, offset, size) && size <= PTRDIFF_MAX)
		return 0;
	return fail(err, ENOEXEC, "%s: truncated: it ends after %" PRIu64 " bytes", source->name,
		    source->size);
}

int source_copy(const struct source *source, uint64_t offset, size_t size, void *to,
		struct modrig_error *err)
{
	int status = check_range(source, offset, size, err);

	if (status < 0 || size == 0)
		return status;
	if (source->fetch)
		return source->fetch(source->fetch_data, offset, size, to, err);
	if (source->memory) {
		memcpy(to, source->memory + offset, size);
		return 0;
	}
	for (size_t done = 0; done < size;) {
		ssize_t got =
			pread(source->fd, (char *)to + done, size - done, (off_t)(offset + done));

		if (got > 0)
			done += (size_t)got;
		else if (got == 0)
			return fail(err, EIO, "%s: truncated while being read", source->name);
		else if (errno != EINTR)
			return fail_errno(err, source->name);
	}
	return 0;
}

int source_read(const struct source *source, uint64_t offset, uint64_t size, struct arena *arena,
		struct bytes *out, struct modrig_error *err)
{
	int status = check_range(source, offset, size, err);

	if (status < 0)
		return status;
	if (source->memory && size) {
		*out = (struct bytes){ source->memory + offset, (size_t)size };
		return 0;
	}

	uint8_t *copy = arena_bytes(arena, (size_t)size);

	if (!copy)
		return fail_memory(err);
	status = source_copy(source, offset, (size_t)size, copy, err);
	if (status == 0)
		*out = (struct bytes){ copy, (size_t)size };
	return status;
}
