/* What the kernel logs during one system call. */
#pragma once

#include "base/list.h"

/* A descriptor at the end of /dev/kmsg, which the caller closes; or a negative errno. */
int kernel_log_open(void);

/*
 * Adds to @lines the text of each message that the kernel has logged since @log was opened or last
 * read; nothing if @log is negative. Some may be about other things that happened meanwhile.
 */
void kernel_log_read(int log, struct arena *arena, struct list *lines);

/* Whether one of those @lines holds @part. */
bool kernel_log_has(const struct list *lines, const char *part);
