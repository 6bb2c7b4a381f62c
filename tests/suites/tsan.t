#!/bin/sh
# The tests that start threads, under ThreadSanitizer.
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"

export TSAN_OPTIONS='exitcode=86 halt_on_error=1'

threaded=$(cd "$top" && grep -lE -e ' -j|support/depmod.sh' tests/cli/*.sh | xargs)

build_variant tsan CC=gcc CFLAGS='-O1 -g -fsanitize=thread' &&
	check_variant TESTS="tests/unit/unit $threaded"
done_testing
