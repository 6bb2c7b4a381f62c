#!/bin/sh
# Past each limit of doc/limits.md the tools refuse, within caps on memory and processor time; and
# a large input below it works. Sanitizers need more address space, so this is not in make check.
# packages: xz-utils zstd
# seconds: 25
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/scripts/lib/common.sh"
quietly make -C "${MODRIG_BUILD:?}" tests/support/tools tests/support/make-modules
. "$top/tests/support/cli.sh"

# refuses DESCRIPTION MESSAGE COMMAND...
refuses() {
	description=$1 message=$2
	shift 2
	run prlimit --as=$((256 << 20)) --cpu=20 "$@"
	status_is 1 "$description: refused"
	contains "$err" "$message" "$description: says why"
}

# repeated COUNT FILE
repeated() {
	yes "$2" | head -n "$1" | xargs cat
}

head -c 16M /dev/zero >zeros
for compressor in gzip xz zstd; do
	must $compressor -1 -c <zeros >piece
	repeated 256 piece >"bomb-$compressor.ko"
	refuses "4 GiB of $compressor streams" 'over the limits' modinfo "./bomb-$compressor.ko"
done
head -c 1100M /dev/zero | zstd -1 -q --stream-size=1100M >announced.ko
refuses 'a frame that announces 1100 MiB' 'over the limits' insmod announced.ko
echo 'small.ko license=Small' | make_modules .
xz --lzma2=dict=512MiB,mf=hc3 <small.ko >dictionary.ko
refuses 'a dictionary of 512 MiB' 'over the limits' modinfo ./dictionary.ko
truncate -s 1025M huge.ko
refuses 'a plain file of 1025 MiB' 'larger than the limit' insmod huge.ko
calls_are '' 'none of them reaches the kernel'

echo "debug.ko license=Large pad:$((300 << 20))" | make_modules .
zstd -1 -q <debug.ko >debug.ko.zst
run modinfo -F license debug.ko.zst
is "$out" Large 'a module of 300 MiB that does not announce its size is read'
rm debug.ko

make_tree <<-'END'
	a.ko alias=pci:v1*
END
# The root's only child, for "*", is the root again.
printf '\260\7\364\127\0\2\0\1\40\0\0\14**\40\0\0\14' >"$modules/modules.alias.bin"
run prlimit --as=$((256 << 20)) --cpu=20 modprobe -d "$root" -C "$conf" -R pci:v1d2
is "$status $out" '0 a' 'an index that loops is passed over'
contains "$err" 'modules.alias.bin is damaged' 'with a warning'

refuses 'an endless configuration file' 'larger than the limit' modprobe -d "$root" -C /dev/zero a
printf 'options a x=%070000d\noptions a y=1\n' 0 >"$conf/test.conf"
run probe -D a
contains "$err" 'test.conf:1: ignoring a line longer than' 'a line of 70,000 bytes is skipped'
contains "$out" 'a.ko y=1' 'and the next one counts'
configure "# Nothing."
refuses 'a name of 100,000 bytes' 'not found' modprobe -d "$root" -C "$conf" "$(printf '%0100000d' 0)"

for level in $(seq 20); do
	echo "include level$((level + 1))" >"level$level"
done
refuses 'includes 20 deep' 'includes go more than 16 deep' modprobe -d "$root" -C level1 a
seq 100000 | awk '{ print "install m" $1 " true\nsoftdep m" $1 " pre: m" $1 + 1 }' >chain
refuses 'softdeps 100,000 deep' 'softdeps go more than 64 deep' modprobe -d "$root" -C chain -n m1

rm "$modules"/*
seq 1100 | awk '{ print "m" $1 ".ko needs:m" $1 + 1 } END { print "m" NR + 1 ".ko" }' | make_modules
refuses 'dependencies 1,100 deep without an index' 'more than 1000 deep' \
	modprobe -d "$root" -C "$conf" -n m1
done_testing
