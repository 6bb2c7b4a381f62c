#include "modrig.h"

#if HAVE_ZSTD
#define ZSTD_FEATURE "+ZSTD"
#else
#define ZSTD_FEATURE "-ZSTD"
#endif
#if HAVE_XZ
#define XZ_FEATURE " +XZ"
#else
#define XZ_FEATURE " -XZ"
#endif
#if HAVE_ZLIB
#define ZLIB_FEATURE " +ZLIB"
#else
#define ZLIB_FEATURE " -ZLIB"
#endif

const char *modrig_version(void)
{
	return PACKAGE_VERSION;
}

const char *modrig_features(void)
{
	return ZSTD_FEATURE XZ_FEATURE ZLIB_FEATURE;
}
