#!/bin/sh
# The tarball builds, passes its tests, installs and uninstalls on its own.
# seconds: 120
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"

# Its own directory, because "make dist" and "make check" cannot share one at the same time.
variant=$top/build/test/distcheck
must mkdir -p "$variant"
logged "configures" env -C "$variant" "${MODRIG_SOURCE:-$top}/configure" CFLAGS=-O0 &&
	logged "make distcheck" make -C "$variant" distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0
done_testing
