#!/bin/sh
# "make check" on the build that the peer and guest suites use: gcc, warnings as errors.
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"

variant=${MODRIG_BUILD:?run this through scripts/test}
# shellcheck disable=SC2119 # no arguments for make
check_variant
done_testing
