#!/bin/sh
# trees.t [TREE...]: our answers against kmod's, on all of Debian's module trees or those named.
# seconds: 200
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"
. "$top/scripts/lib/items.sh"
. "$top/tests/peer/trees/oracle.sh"
. "$top/tests/peer/trees/indexes.sh"
. "$top/tests/peer/trees/lookups.sh"
. "$top/tests/peer/trees/modinfo.sh"

stage_tools
kmod30=$(lab path kmod30) || bail_out "cannot fetch kmod 30"
kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"
must cc -o "$scratch/libkmod-reader" -I "$kmod30/include" \
	"$top/tests/peer/trees/libkmod-reader.c" "$kmod30/lib/libkmod.so.2"
must cc -o "$scratch/resolver" -idirafter "$top/lib" "$top/tests/peer/trees/resolver.c" \
	"$modrig_lib/libmodrig.so"

# shellcheck disable=SC2086 # a list of names
[ $# -gt 0 ] || set -- $TREES
for tree; do
	open_tree
	compare_indexes || continue
	list_requests
	compare_kmod_on_our_indexes
	compare_plans
	compare_aliases
	compare_modinfo
done
done_testing
