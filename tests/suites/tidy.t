#!/bin/sh
# tidy.t [FILE...]: clang-tidy on every C file, or those named, with the flags of the build.
# packages: clang-tidy
# seconds: 240
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/scripts/lib/common.sh"
. "$top/tests/suites/sources.sh"

must cd "${MODRIG_BUILD:?run this through scripts/test}"
kmod=$(lab path kmod34) || bail_out "cannot fetch libkmod.h"
# shellcheck disable=SC2016 # make's variables
flags=$(make -s -o Makefile --eval 'flags: ; @echo $(DEFS) $(AM_CPPFLAGS) $(CHECK_CFLAGS)' flags) ||
	bail_out "cannot read the build's flags"

# Test modules are left out: only kbuild knows how to compile them.
# shellcheck disable=SC2046 # no source file has a space in its name
[ $# -gt 0 ] || set -- $(source_files -name '*.c' ! -path '*/modules/*')
for file; do
	# shellcheck disable=SC2086 # a list of flags
	run clang-tidy --quiet "$top/$file" -- -std=gnu11 $flags \
		-idirafter "$top/lib" -isystem "$kmod/include"
	if [ "$status" -eq 0 ]; then
		pass "$file"
	else
		# The analyser follows each finding with a long trail of notes.
		fail "$file" "$(grep 'error:' "$out_file" || echo "$err")"
	fi
done
done_testing
