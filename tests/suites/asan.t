#!/bin/sh
# "make check" under AddressSanitizer and UndefinedBehaviorSanitizer.
# seconds: 150
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"

# The tools exit with 1 on bad input, so a finding needs a status of its own to fail such a test.
export ASAN_OPTIONS=exitcode=86 UBSAN_OPTIONS=exitcode=86:print_stacktrace=1

# shellcheck disable=SC2119 # no arguments for make
build_variant asan CC=gcc CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' &&
	check_variant
done_testing
