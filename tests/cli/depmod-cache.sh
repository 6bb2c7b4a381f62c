#!/bin/sh
# depmod: neither the cache, nor the number of threads, nor a lack of memory changes the result.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/depmod.sh"

suffixes=
! has_codec ZLIB || suffixes="$suffixes .gz"
! has_codec XZ || suffixes="$suffixes .xz"
! has_codec ZSTD || suffixes="$suffixes .zst"
if [ -z "$suffixes" ]; then
	skip "the cache" "this build has no decoder"
	done_testing
fi
z=${suffixes##* }
cache=$MODRIG_CACHE_DIR/depmod.cache

awk -v suffixes="$suffixes" 'BEGIN {
	kinds = split(suffixes, suffix)
	for (i = 1; i <= 150; i++)
		print "d" i % 40 "/m" i ".ko" suffix[i % (kinds + 1)], "alias=dev" i % 9 ":*",
			"export:shared" i % 5, (i > 3 ? "needs:m" int(i / 2) ",m" int(i / 3) : "")
}' | new_tree
make_modules <<-EOF
	$(for suffix in $suffixes; do echo "wide${suffix#.}.ko$suffix needs:m1 pad:1200000"; done)
	one.ko$z name=x no:api this:x alias=first pad:3000000
	two.ko$z name=x no:api this:x alias=other "alias=bad\ntext" import:m1_api,crc=5
EOF
echo corrupt >"$modules/d1/corrupt.ko$z"

result() {
	index "$@" 2>&1
	echo "status $?"
	sums
}

# as_uncached DESCRIPTION [ARGUMENT...]
as_uncached() {
	description=$1
	shift
	is "$(result "$@")" "$(result "$@" --no-cache -j 1)" "$description"
}

want=$(result --no-cache -j 1)
contains "$want" "status 0" "the tree is indexed"
fails "--no-cache makes no cache" test -e "$MODRIG_CACHE_DIR"
for threads in 2 3 16 256; do
	is "$(result --no-cache -j "$threads")" "$want" "$threads threads"
done
echo 'MemAvailable: 20000 kB' >"$kernel/proc/meminfo"
is "$(result --no-cache -j 8)" "$want" "little memory"
echo 'MemAvailable: 1 kB' >"$kernel/proc/meminfo"
is "$(result --no-cache)" "$want" "so little that no module is held whole"
head -c 150 "$modules/one.ko$z" >"$modules/cut.ko$z"
contains "$(result --no-cache)" "cut.ko$z: truncated" "a truncated one is still noticed"
rm "$kernel/proc/meminfo" "$modules/cut.ko$z"

as_uncached "a cold cache"
is "$(stat -c %a "$MODRIG_CACHE_DIR" "$cache" | xargs)" "700 600" "is private"
inode=$(stat -c %i "$cache")
as_uncached "a warm cache"
cp -R "$root" copy
must depmod -b copy -C "$rules" "$release" 2>/dev/null
is "$(stat -c %i "$cache")" "$inode" "serves the tree and a copy of it without a miss"
: >symvers
as_uncached "-E after a run without it" -e -E symvers
as_uncached "-E again" -e -E symvers

# Decoders ignore zeros at the end, so files can be given one size.
truncate -s 65536 "$modules/one.ko$z" "$modules/two.ko$z"
touch -t 200001010000 "$modules/one.ko$z" "$modules/two.ko$z"
must index 2>/dev/null
cp -p "$modules/one.ko$z" saved

# overwrite NAME <CONTENTS: keeps the inode, the size and the date.
overwrite() {
	cat >"$modules/$1"
	truncate -s 65536 "$modules/$1"
	touch -t 200001010000 "$modules/$1"
}
overwrite "one.ko$z" <"$modules/two.ko$z"
overwrite "two.ko$z" <saved
as_uncached "swapped modules"
is "$(probe -R first)" two "are seen"
echo "new.ko$z alias=changed" | make_modules "$scratch"
overwrite "one.ko$z" <"new.ko$z"
as_uncached "a changed module"
is "$(probe -R changed)" one "is seen"
head -c 100 saved | overwrite "two.ko$z"
as_uncached "a truncated module"
contains "$(result)" "failed to load symbols from $modules/two.ko$z" "is seen"

cp "$cache" whole
printf 'damage' | dd of="$cache" bs=1 seek=40 conv=notrunc 2>/dev/null
as_uncached "a damaged entry"
head -c 999 whole >"$cache"
as_uncached "a truncated cache"
rm "$cache"
mkfifo "$cache"
as_uncached "a FIFO in its place"
rm "$cache"
mkdir "$cache"
as_uncached "a directory in its place"
is "$(ls -A "$MODRIG_CACHE_DIR")" depmod.cache "leaves nothing behind"
MODRIG_CACHE_DIR=$scratch/whole/below
as_uncached "a directory that cannot be made"

done_testing
