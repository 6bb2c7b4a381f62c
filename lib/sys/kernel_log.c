#include "sys/kernel_log.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "base/text.h"
#include "sys/kernel.h"

#define RECORD_BYTES 8192 /* A read with less room than the next record needs would fail. */
#define MOST_READS 4096   /* A flood of messages must not keep us here. */

int kernel_log_open(void)
{
	int log = kernel_open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	if (log >= 0 && lseek(log, 0, SEEK_END) < 0) {
		close(log);
		return -ESPIPE;
	}
	return log;
}

/* The kernel writes backslashes and all that is not printable ASCII as \xNN. */
static char *unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from; to++) {
		if (from[0] == '\\' && from[1] == 'x' && from[2] && from[3]) {
			*to = (char)strtol((char[]){ from[2], from[3], '\0' }, NULL, 16);
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return text;
}

void kernel_log_read(int log, struct arena *arena, struct list *lines)
{
	struct text records = { 0 };
	char *rest = NULL;

	for (int reads = 0; log >= 0 && reads < MOST_READS; reads++) {
		char *room = text_reserve(&records, RECORD_BYTES);
		ssize_t size = room ? read(log, room, RECORD_BYTES) : 0;

		if (size > 0)
			records.size += (size_t)size;
		else if (size == 0 || errno != EPIPE) /* That says some records were overwritten. */
			break;
	}

	char *all = text_finish(&records, arena);

	/* "PRIORITY,NUMBER,TIME,FLAGS;TEXT" and indented lines. Programs have other facilities. */
	for (char *line = all ? strtok_r(all, "\n", &rest) : NULL; line;
	     line = strtok_r(NULL, "\n", &rest)) {
		char *text = strchr(line, ';');

		if (text && line[0] != ' ' && strtol(line, NULL, 10) <= LOG_DEBUG)
			list_add(arena, lines, unescape(text + 1));
	}
}

bool kernel_log_has(const struct list *lines, const char *part)
{
	LIST_EACH(const char *, line, lines) {
		if (strstr(line, part))
			return true;
	}
	return false;
}
