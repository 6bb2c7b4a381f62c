#!/bin/sh
# depmod: which files it finds, and depmod.d.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/depmod.sh"

new_tree <<-'EOF'
	extra/m.ko
	kernel/m.ko
	updates/dkms/m.ko
	weak/m.ko
	weak/deep/m.ko
	kernel/build/no.ko
	source/no.ko
EOF
printf '%s/m.ko\n' one two | make_modules "$scratch/far"

# chooses PATH FORMAT DESCRIPTION: with the rules that printf makes of FORMAT, silently.
chooses() {
	# shellcheck disable=SC2059 # for its escapes
	printf "$2" >"$rules/test.conf"
	run index
	is "$status$err $(cat "$modules/modules.dep")" "0 $1:" "$3"
}
one="external * $scratch/far/one\n"
two="external 6.1 $scratch/far/two/\n"

chooses updates/dkms/m.ko '' "updates wins by default"
chooses extra/m.ko 'search none' "a search line ends that, and ties go by path"
chooses kernel/m.ko 'search none kernel\nsearch weak' "search lines add up"
chooses weak/deep/m.ko 'search weak/deep weak' "an entry can be a path"
chooses extra/m.ko 'search ker wea' "of whole components"
chooses kernel/m.ko 'search built-in extra' "built-in stands for the rest"
chooses weak/m.ko 'override m * weak' "override is exact"
chooses weak/m.ko 'override m * kernel\noverride m ^6\\\\.[0-9] weak' "the later override wins"
chooses updates/dkms/m.ko 'override m ^5 weak' "but only for its release"
chooses kernel/m.ko 'exclude dkms extra' exclude
chooses "$scratch/far/two/m.ko" "search external\n$two$one" "external, the earlier line first"
chooses extra/m.ko "search none\n$one" "which loses a tie"
chooses extra/m.ko 'search external\nexternal * /no/such/place' "and may be missing"

chooses weak/m.ko 'override m * weak\r\n' "CRLF"
chooses kernel/m.ko '\357\273\277search kernel\n' "a byte order mark"
chooses kernel/m.ko '  # note\n\tSearch \\ \n kernel/ # not weak\n' "as people type it"
chooses kernel/m.ko 'search ./kernel' "a subdirectory that starts with ./"
chooses kernel/m.ko 'search none,kernel, weak' "a list with commas"
chooses kernel/m.ko 'exclude dkms,extra' "also of names to exclude"
chooses weak/m.ko 'override m.ko "*" "./weak/"' "quotes, and a name with its suffix"
chooses "$scratch/far/one/m.ko" "${one}override m * $scratch/far/one/" "an external override"
chooses kernel/m.ko 'make_map_files no\nsearch kernel' "make_map_files is ignored"
printf 'search kernel\ninclude depmod.d\n' >"$root/etc/more"
chooses kernel/m.ko 'include ../more' "include, even in a loop"

printf 'serch weak\noverride m weak\noverride m ( weak\nexternal * far\nsearch /weak kernel\n' >"$rules/test.conf"
succeeds "bad lines" index
is "$(echo "$err" | sed -n "s|.*WARNING: $rules/test.conf:\([0-9]\): .*|\1|p" | xargs)" "1 2 3 4 5" \
	"are each named"
index_is dep kernel/m.ko: "and the good one counts"

echo 'search weak' >plain
run depmod -b "$root" -C absent -C plain "$release"
index_is dep weak/deep/m.ko: "-C with a bare name, after a missing one"

# --root
mkdir -p "$root/lib/depmod.d"
echo 'search extra' >"$root/lib/depmod.d/test.conf"
echo 'search updates' >"$root/lib/depmod.d/a.disabled"
echo 'search kernel' >"$rules/test.conf"
succeeds "--root finds the release" depmod --root "$root"
index_is dep kernel/m.ko: "and its rules, of which /etc hides /lib"
echo 'search weak' >"$root/etc/depmod.conf"
run depmod --root "$root"
index_is dep weak/deep/m.ko: "/etc/depmod.conf comes first"

echo 'kernel/user.ko needs:outside,linked' | new_tree
printf '%s.ko\n' opt/outside srv/linked | make_modules "$root"
ln -s /srv "$modules/weak-updates"
echo 'external * /opt' >"$root/etc/depmod.conf"
run depmod --root "$root"
index_is dep "/opt/outside.ko:; kernel/user.ko: weak-updates/linked.ko /opt/outside.ko; \
weak-updates/linked.ko:" "--root holds external directories and absolute links"

printf '%s/a-b_c.ko\n' updates x-y | new_tree
chooses x-y/a-b_c.ko 'override a_b-c * x-y' "in an overridden name a dash equals an underscore"

# A distribution's links are absolute, and must not lead to this machine's files.
echo 'kernel/user.ko needs:driver' | new_tree
rm "$root/etc/depmod.conf"
echo 'store/driver-1.ko export:driver_api alias=card license=inside' | make_modules "$root"
ln -s /store/driver-1.ko "$modules/driver.ko"
must depmod --root "$root"
must mv "$modules"/modules.* "$root/store"
for file in "$root"/store/modules.*; do
	ln -s "${file#"$root"}" "$modules"
done
for indexes in 'linked indexes' 'no index'; do
	prints "insmod $root/store/driver-1.ko 
insmod kernel/user.ko " "$indexes: --root keeps a module's link inside" modprobe --root "$root" -qD user
	run modinfo --root "$root" -F license card 'dri*'
	is "$status:$out" '0:inside
inside' "$indexes: also for modinfo"
	succeeds "$indexes: and for a bundle" modrig bundle --root "$root" -o "$indexes" user
	is "$(cat "$indexes/lib/modules/$release/modules.dep")" 'driver.ko:
kernel/user.ko: driver.ko' "$indexes: where it has the link's path"
	rm -f "$modules"/modules.*
done

printf '%s/m.ko\n' extra updates weak | new_tree
echo 'search weak' >"$rules/test.conf"
prints 'insmod weak/m.ko ' "without an index, modprobe takes what depmod would" \
	modprobe --root "$root" -qD m

# Odd trees
new_tree <<-'EOF'
	kernel/größe/a.ko
	.hidden/b.ko needs:a
	kernel/._b.ko
	dir.ko/c.ko
EOF
ln -s .. "$modules/kernel/up"
ln -s .. "$modules/above"
ln -s self "$modules/self"
ln -s nowhere "$modules/dangling.ko"
mkfifo "$modules/fifo.ko"
echo text >"$modules/kernel/a.ko.orig"
succeeds "link loops, a FIFO and a path that is not ASCII" index
index_is dep ".hidden/b.ko: kernel/größe/a.ko; dir.ko/c.ko:; kernel/größe/a.ko:" "list each module once"
contains "$err" "ignoring $modules/dangling.ko" "a dangling link is named"
contains "$(probe -D b)" "insmod $modules/kernel/größe/a.ko" "modprobe reads that path back"

done_testing
