#!/bin/sh
# The kill test of "make check" at full length, and a chain of 100,000 real files.
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
quietly make -C "$MODRIG_BUILD" tests/support/tools tests/support/make-modules

succeeds "depmod survives 1,000 kills" env KILLS=1000 "$top/tests/cli/depmod-kill.sh" || diag "$out"

awk 'BEGIN { for (i = 1; i <= 100000; i++) print i % 100 "/m" i ".ko needs:m" i - 1 }' |
	must "$MODRIG_BUILD/tests/support/make-modules" "$scratch/lib/modules/1.0"
fails "a chain of 100,000 modules is refused within 200 MB and 10 s of CPU" \
	prlimit --data=200000000 --cpu=10 "$modrig_bin/depmod" -j 2 -C /dev/null -b "$scratch" 1.0
contains "$err" "longer than the limit of 1000" "for its depth"
done_testing
