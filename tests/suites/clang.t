#!/bin/sh
# The product and its tests compile with clang, warnings as errors.
# packages: clang
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"

build_variant clang --enable-werror CC=clang CFLAGS=-O0 &&
	logged "clang: the tests build" make -C "$variant" check TESTS=
done_testing
