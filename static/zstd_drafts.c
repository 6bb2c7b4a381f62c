/*
 * Debian's libzstd also decodes three drafts of the format from before 2016, in 80 KiB of code. No
 * kernel reads them. With these in their place, such a frame is an error.
 */
#include <stddef.h>

#define ZSTD_FAILURE ((size_t)-1)

static void *no_context(void)
{
	return NULL;
}

static size_t refuse(void)
{
	return ZSTD_FAILURE;
}

static void no_frame_size(const void *frame, size_t size, size_t *stored, unsigned long long *plain)
{
	(void)frame;
	(void)size;
	*stored = ZSTD_FAILURE;
	*plain = 0;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator */
#define STAND_IN(name, function) __typeof__(function) name __attribute__((alias(#function)))
#define DRAFT(version)                                                    \
	STAND_IN(ZBUFF##version##_createDCtx, no_context);                \
	STAND_IN(ZBUFF##version##_decompressContinue, refuse);            \
	STAND_IN(ZBUFF##version##_decompressInitDictionary, refuse);      \
	STAND_IN(ZBUFF##version##_freeDCtx, refuse);                      \
	STAND_IN(ZSTD##version##_createDCtx, no_context);                 \
	STAND_IN(ZSTD##version##_decompress_usingDict, refuse);           \
	STAND_IN(ZSTD##version##_findFrameSizeInfoLegacy, no_frame_size); \
	STAND_IN(ZSTD##version##_freeDCtx, refuse);                       \
	STAND_IN(ZSTD##version##_getFrameParams, refuse)

DRAFT(v05);
DRAFT(v06);
DRAFT(v07);
