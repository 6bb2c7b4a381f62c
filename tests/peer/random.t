#!/bin/sh
# Our plans equal kmod 34's on random trees and configurations. To try others: SEEDS='100 101'.
# seconds: 30
#
# The two scripts in random/ name the deliberate differences that are allowed for.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"
release=6.1.0-test

# index SIDE BIN: a root called SIDE, indexed by the depmod in BIN.
index() {
	modules=$1/lib/modules/$release
	must "${MODRIG_BUILD:?}/tests/support/make-modules" "$modules" <specs
	cp order "$modules/modules.order"
	cp builtin "$modules/modules.builtin"
	tr '\n' '\000' <builtin.modinfo >"$modules/modules.builtin.modinfo"
	must "$2/depmod" -C /dev/null -b "$PWD/$1" $release
}

# plans SIDE BIN: the output and status of each request.
plans() {
	while read -r flags request; do
		echo "== $flags $request"
		"$2/modprobe" -q -C "$PWD/$1.conf" -d "$PWD/$1" -S $release "$flags" "$request" n=1
		echo "status $?"
	done <requests | sed "s|$PWD/$1/lib/modules/$release/||"
}

for seed in ${SEEDS:-$(seq 20)}; do
	must mkdir "$scratch/$seed"
	must cd "$scratch/$seed"
	must awk -v seed="$seed" -f "$top/tests/peer/random/generate.awk"
	index ours "$modrig_bin"
	index theirs "$kmod34/bin"
	plans ours "$modrig_bin" >got
	plans theirs "$kmod34/bin" | awk -f "$top/tests/peer/random/once_each.awk" got - >want
	[ "$(grep -c '^insmod ' want)" -ge 32 ] || bail_out "seed $seed: kmod planned too little"
	same_file got want "seed $seed: $(grep -c '^== ' want) plans agree with kmod 34"
done
done_testing
