#include "base/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/limits.h"

/* The same on every libc, and small enough for many threads in a 32-bit address space. */
#define STACK_BYTES (512U << 10)

struct loop {
	size_t count;
	pool_fn work;
	void *data;
	atomic_size_t next_index;
	atomic_uint next_worker;
	pthread_mutex_t starting; /* Held while a helper's set of CPUs is not its own. */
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

static void *help(void *argument)
{
	struct loop *loop = argument;

	pthread_mutex_lock(&loop->starting);
	pthread_mutex_unlock(&loop->starting);
	return work_through(loop);
}

/*
 * A new thread often waits behind its creator for a tick, even while another CPU is idle, and
 * that is as long as many of our loops. Barring it from this CPU for a moment moves it at once.
 */
static void send_elsewhere(pthread_t helper)
{
	int here = sched_getcpu();
	cpu_set_t allowed;

	if (here < 0 || sched_getaffinity(0, sizeof(allowed), &allowed) < 0)
		return;

	cpu_set_t others = allowed;

	CPU_CLR((size_t)here, &others);
	if (pthread_setaffinity_np(helper, sizeof(others), &others) == 0)
		pthread_setaffinity_np(helper, sizeof(allowed), &allowed);
}

static bool start_helper(struct loop *loop, const pthread_attr_t *attributes, pthread_t *out)
{
	pthread_mutex_lock(&loop->starting);

	bool started = pthread_create(out, attributes, help, loop) == 0;

	if (started)
		send_elsewhere(*out);
	pthread_mutex_unlock(&loop->starting);
	return started;
}

void pool_run(size_t count, unsigned threads, pool_fn work, void *data)
{
	struct loop loop = {
		.count = count, .work = work, .data = data, .starting = PTHREAD_MUTEX_INITIALIZER
	};
	pthread_t helpers[LIMIT_THREADS - 1];
	pthread_attr_t attributes;
	unsigned started = 0;

	if (threads > count)
		threads = (unsigned)count;
	if (threads > LIMIT_THREADS)
		threads = LIMIT_THREADS;
	if (threads > 1 && pthread_attr_init(&attributes) == 0) {
		pthread_attr_setstacksize(&attributes, STACK_BYTES);
		while (started + 1 < threads && start_helper(&loop, &attributes, &helpers[started]))
			started++;
		pthread_attr_destroy(&attributes);
	}
	work_through(&loop);
	while (started)
		pthread_join(helpers[--started], NULL);
}
