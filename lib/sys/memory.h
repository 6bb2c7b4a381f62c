/* How much memory this process can still use. */
#pragma once

#include <stdint.h>

/* In bytes: the least of what the system has available and what cgroups and rlimits allow. */
uint64_t memory_available(void);
