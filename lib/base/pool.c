#include "base/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/limits.h"

/* The same on every libc, and small enough for many threads in a 32-bit address space. */
#define STACK_BYTES (512U << 10)

struct loop {
	size_t count;
	pool_fn work;
	void *data;
	atomic_size_t next_index;
	atomic_uint next_worker;
};

unsigned pool_cpus(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) < 0)
		return errno == EINVAL ? LIMIT_THREADS : 1; /* EINVAL: more than the set holds. */

	unsigned count = (unsigned)CPU_COUNT(&allowed);

	return count < LIMIT_THREADS ? count : LIMIT_THREADS;
}

static void *work_through(void *argument)
{
	struct loop *loop = argument;
	unsigned worker = atomic_fetch_add(&loop->next_worker, 1);
	size_t index;

	while ((index = atomic_fetch_add(&loop->next_index, 1)) < loop->count)
		loop->work(loop->data, index, worker);
	return NULL;
}

void pool_run(size_t count, unsigned threads, pool_fn work, void *data)
{
	struct loop loop = { .count = count, .work = work, .data = data };
	pthread_t helpers[LIMIT_THREADS - 1];
	pthread_attr_t attributes;
	unsigned started = 0;

	if (threads > count)
		threads = (unsigned)count;
	if (threads > LIMIT_THREADS)
		threads = LIMIT_THREADS;
	if (threads > 1 && pthread_attr_init(&attributes) == 0) {
		pthread_attr_setstacksize(&attributes, STACK_BYTES);
		while (started + 1 < threads &&
		       pthread_create(&helpers[started], &attributes, work_through, &loop) == 0)
			started++;
		pthread_attr_destroy(&attributes);
	}
	work_through(&loop);
	while (started)
		pthread_join(helpers[--started], NULL);
}
