/* The one worker pool: a parallel loop. */
#pragma once

#include <stddef.h>

/* How many CPUs this process may use; at least 1. */
unsigned pool_cpus(void);

/* @worker is below the thread count, and no two calls with the same @worker overlap. */
typedef void (*pool_fn)(void *data, size_t index, unsigned worker);

/*
 * Calls @work for each index below @count, starting them in order, on up to @threads threads of
 * which the caller's is one. If threads cannot be started, the others do their share.
 */
void pool_run(size_t count, unsigned threads, pool_fn work, void *data);
