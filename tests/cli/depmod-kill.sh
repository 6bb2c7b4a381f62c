#!/bin/sh
# depmod killed at random moments, $KILLS times, with other runs and modprobe going on.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/depmod.sh"

# LeakSanitizer complains when it is killed during its search at exit.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"

kills=${KILLS:-60}
z=
! has_codec ZLIB || z=.gz

# Two sets of rules give two sets of indexes, so that a mixture within a file would show.
awk -v z="$z" 'BEGIN { for (i = 1; i <= 100; i++)
	print (i > 80 ? "spare" : "kernel") "/m" i ".ko" (i % 10 ? "" : z), "alias=dev" i,
		(i > 1 ? "needs:m" int(i / 2) : "") }' | new_tree
: >0.conf
echo 'exclude spare' >1.conf
indexed() {
	(cd "$modules" && cksum modules.*)
}
for set in 0 1; do
	must index -C $set.conf
	indexed >>whole
done
answer=$(probe -D dev77)

# kill_runs SEED: half of the kills. The longest delay, in microseconds, adapts to the machine so
# that about one run in five finishes.
kill_runs() {
	awk -v seed="$1" 'BEGIN { srand(seed); for (;;) print int(rand() * 1000) }' | {
		killed=0
		runs=0
		longest=20000
		while [ $killed -lt $((kills / 2)) ] && read -r thousandths; do
			delay=$((longest * thousandths / 1000 + 1))e-6
			runs=$((runs + 1))
			[ $((runs % 3)) -ne 0 ] || rm -f "$MODRIG_CACHE_DIR/depmod.cache"
			timeout --foreground -s KILL "$delay" \
				depmod -b "$root" -C $((runs % 2)).conf "$release" 2>>problems
			case $? in
			0) longest=$((longest * 4 / 5 + 100)) ;;
			124 | 137) killed=$((killed + 1)) longest=$((longest * 21 / 20)) ;;
			*) echo "depmod failed" >>problems ;;
			esac
			indexed 2>&1 | grep -vxFf whole >>problems
			find "$modules" -maxdepth 1 -name '.*' 2>/dev/null | wc -l >>leftovers
		done
		echo $killed >>killed
	}
}

(until [ -e finished ]; do
	got=$(probe -D dev77 2>&1)
	[ "$got" = "$answer" ] || echo "modprobe said: $got" >>problems
	echo >>probes
done) &
kill_runs 1 &
first=$!
kill_runs 2
wait $first
: >finished
wait

is "$(awk '{ sum += $1 } END { print sum }' killed)" "$kills" "depmod was killed $kills times"
succeeds "modprobe ran meanwhile" test -s probes
is "$(sort problems | uniq -c)" "" "each index was always whole, and each answer right"
succeeds "leftovers never passed one lock and one of each index" \
	test "$(sort -n leftovers | tail -n 1)" -le 12
rm -f "$MODRIG_CACHE_DIR/depmod.cache"
succeeds "the next run" index
is "$(find "$modules" "$MODRIG_CACHE_DIR" -name '.*')" "" "clears them away"

for run in 1 2 3 4 5 6 7 8; do
	index -C $((run % 2)).conf 2>>problems || echo "run $run failed" >>problems &
done
wait
is "$(cat problems)" "" "eight runs at once all succeed"
contains "$(cat whole)" "$(indexed)" "and leave the indexes of one of them"

rm "$modules"/modules.dep*
for run in 1 2 3 4 5 6 7 8; do
	# 37 is ENOLCK.
	FLOCK_ERRNO=37 depmod -b "$root" -C $((run % 2)).conf "$release" 2>>problems ||
		echo "run $run failed" >>problems &
done
wait
is "$(cat problems)" "" "so do eight on a file system without locks"
is "$(indexed | grep -cxFf whole)" "$(($(wc -l <whole) / 2))" "which leave each index whole"
is "$(find "$modules" -name '.*')" "" "and nothing else"

gone=$(sh -c 'echo $$')
touch "$modules/.modules.dep.new$gone" "$modules/.modules.dep.new$$" "$modules/.modules.dep.newer"
must index
is "$(cd "$modules" && echo .modules*)" ".modules.dep.new$$ .modules.dep.newer" \
	"what such a run left goes when its process has"

rm "$modules/modules.dep"
(umask 777 && : >"$modules/.modrig-lock")
set --
[ "$(id -u)" -ne 0 ] || set -- setpriv --bounding-set -dac_override
succeeds "a lock that another user left stops nobody" "$@" depmod -b "$root" -C 0.conf "$release"
is "$(indexed)" "$(head -n "$(indexed | wc -l)" whole)" "from writing the indexes"
succeeds "and is not taken away" test -e "$modules/.modrig-lock"

done_testing
