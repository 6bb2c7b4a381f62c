#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_touch(const char *text)
{
	static volatile size_t total;

	if (text)
		total += strlen(text);
}

static void touch_finding(void *unused, const struct modrig_finding *finding)
{
	(void)unused;
	fuzz_touch(finding->message);
	fuzz_touch(finding->origin.file);
}

const struct reporter fuzz_reporter = { touch_finding, NULL };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };

	fuzz((struct bytes){ data, size }, &arena);
	arena_release(&arena);
	return 0;
}
