/* What the libFuzzer targets share. Each defines fuzz() for one parser. */
#pragma once

#include <stdlib.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/report.h"

/* @arena is released afterwards. */
void fuzz(struct bytes input, struct arena *arena);

/* Reads all of a string, or nothing of NULL, so that a sanitizer sees one that runs off its end. */
void fuzz_touch(const char *text);

/* Formats and touches every finding. */
extern const struct reporter fuzz_reporter;

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : abort())
