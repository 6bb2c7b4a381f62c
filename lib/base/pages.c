#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

int pages_open(struct pages *pages, const struct source *source, struct modrig_error *err)
{
	size_t size = (size_t)source->size;
	uint8_t *block = malloc(size + PAGE_BYTES);

	*pages = (struct pages){ .source = *source,
				 .size = size,
				 .is_read = calloc(size / PAGE_BYTES + 1, sizeof(atomic_uint)),
				 .block = block };
	pthread_mutex_init(&pages->lock, NULL);
	if (!block || !pages->is_read)
		return fail_memory(err);
	/* Aligned, so that reading one page of the file faults in one page of memory, not two. */
	pages->data = block + -(uintptr_t)block % PAGE_BYTES;
	return 0;
}

void pages_close(struct pages *pages)
{
	pthread_mutex_destroy(&pages->lock);
	free(pages->is_read);
	free(pages->block);
}

int pages_read(struct pages *pages, size_t first, size_t last, struct modrig_error *err)
{
	int status = 0;

	pthread_mutex_lock(&pages->lock);
	for (size_t page = first; page <= last && status == 0; page++) {
		size_t start = page;

		while (page <= last && !pages->is_read[page])
			page++;
		if (page == start)
			continue;

		size_t from = start * PAGE_BYTES;
		size_t to = page * PAGE_BYTES < pages->size ? page * PAGE_BYTES : pages->size;

		status = source_copy(&pages->source, from, to - from, pages->data + from, err);
		while (status == 0 && start < page)
			atomic_store_explicit(&pages->is_read[start++], 1, memory_order_release);
	}
	pthread_mutex_unlock(&pages->lock);
	return status;
}

int pages_read_all(struct pages *pages, struct modrig_error *err)
{
	if (pages->is_whole || !pages->size)
		return 0;
#ifdef MADV_POPULATE_WRITE
	/* Only a hint: one call in place of a fault for each page. */
	madvise(pages->data, pages->size - pages->size % PAGE_BYTES, MADV_POPULATE_WRITE);
#endif

	int status = pages_read(pages, 0, (pages->size - 1) / PAGE_BYTES, err);

	if (status == 0)
		pages->is_whole = true;
	return status;
}
