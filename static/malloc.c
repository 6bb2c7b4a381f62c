/*
 * The static program's allocator. musl's own maps and unmaps pages for the few blocks that a
 * look-up needs, which costs more than the look-up. The library allocates through arenas, so a
 * free list for each power of two is enough.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SMALLEST_SHIFT 5U
#define LARGEST_SHIFT 16U /* A larger block is a mapping of its own. */
#define LARGEST_BYTES ((size_t)1 << LARGEST_SHIFT)
#define CHUNK_BYTES (4 * LARGEST_BYTES)

struct block {
	_Alignas(16) size_t size; /* With this header. */
	struct block *next_free;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *free_blocks[LARGEST_SHIFT + 1];
static _Alignas(struct block) char first_chunk[CHUNK_BYTES];
static char *chunk = first_chunk;
static size_t chunk_used;

static void *map(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return pages == MAP_FAILED ? NULL : pages;
}

static unsigned shift_for(size_t size)
{
	unsigned shift = SMALLEST_SHIFT;

	while ((size_t)1 << shift < size)
		shift++;
	return shift;
}

/* Call with the lock held. */
static struct block *take_small(unsigned shift)
{
	struct block *block = free_blocks[shift];
	size_t size = (size_t)1 << shift;

	if (block) {
		free_blocks[shift] = block->next_free;
		return block;
	}
	if (size > CHUNK_BYTES - chunk_used) {
		char *fresh = map(CHUNK_BYTES);

		if (!fresh)
			return NULL;
		chunk = fresh;
		chunk_used = 0;
	}
	block = (void *)(chunk + chunk_used);
	block->size = size;
	chunk_used += size;
	return block;
}

/* Too large a request becomes one that the kernel refuses. */
static size_t with_header(size_t size)
{
	return size > PTRDIFF_MAX ? SIZE_MAX - LARGEST_BYTES : size + sizeof(struct block);
}

void *malloc(size_t size)
{
	size_t total = with_header(size);
	struct block *block;

	if (total > LARGEST_BYTES) {
		block = map(total);
		if (block)
			block->size = total;
	} else {
		pthread_mutex_lock(&lock);
		block = take_small(shift_for(total));
		pthread_mutex_unlock(&lock);
	}
	return block ? block + 1 : NULL;
}

void free(void *ptr)
{
	if (!ptr)
		return;

	struct block *block = (struct block *)ptr - 1;

	if (block->size > LARGEST_BYTES) {
		munmap(block, block->size);
		return;
	}

	unsigned shift = shift_for(block->size);

	pthread_mutex_lock(&lock);
	block->next_free = free_blocks[shift];
	free_blocks[shift] = block;
	pthread_mutex_unlock(&lock);
}

void *calloc(size_t nmemb, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(nmemb, size, &total))
		total = SIZE_MAX;

	void *memory = malloc(total);

	/* A mapping is born zeroed. */
	return memory && total <= LARGEST_BYTES ? memset(memory, 0, total) : memory;
}

void *realloc(void *ptr, size_t size)
{
	if (!ptr)
		return malloc(size);

	struct block *block = (struct block *)ptr - 1;
	size_t total = with_header(size);

	if (total <= block->size)
		return ptr;
	if (block->size > LARGEST_BYTES) {
		block = mremap(block, block->size, total, MREMAP_MAYMOVE);
		if (block == MAP_FAILED)
			return NULL;
		block->size = total;
		return block + 1;
	}

	void *larger = malloc(size);

	if (larger) {
		memcpy(larger, ptr, block->size - sizeof(*block));
		free(ptr);
	}
	return larger;
}
