/*
 * A source seen as one range of memory, of which only the pages that are asked for are read: what
 * mapping the file would give, without SIGBUS if it shrinks. Several threads may ask at once.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/source.h"

#define PAGE_BYTES 4096U

struct pages {
	struct source source;
	size_t size;
	uint8_t *data;
	atomic_bool is_whole;
	atomic_uint *is_read; /* For each page. */
	void *block;
	pthread_mutex_t lock;
};

/* What @source borrows must outlast @pages. Close them even if this fails. */
int pages_open(struct pages *pages, const struct source *source, struct modrig_error *err);
void pages_close(struct pages *pages);

int pages_read(struct pages *pages, size_t first, size_t last, struct modrig_error *err);
int pages_read_all(struct pages *pages, struct modrig_error *err);

/* Makes a range readable that is inside the source, and from one byte to a page long. */
static inline int pages_need(struct pages *pages, size_t offset, size_t size,
			     struct modrig_error *err)
{
	size_t first = offset / PAGE_BYTES;
	size_t last = (offset + size - 1) / PAGE_BYTES;

	if (atomic_load_explicit(&pages->is_whole, memory_order_acquire) ||
	    (atomic_load_explicit(&pages->is_read[first], memory_order_acquire) &&
	     atomic_load_explicit(&pages->is_read[last], memory_order_acquire)))
		return 0;
	return pages_read(pages, first, last, err);
}
