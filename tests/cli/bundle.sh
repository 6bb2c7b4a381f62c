#!/bin/sh
# modrig bundle.
# shellcheck disable=SC2317 # the harness calls the functions
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	kernel/base.ko parmtype=s:charp
	kernel/fs.ko needs:base alias=fs-test "softdep=pre: hash absent" weakdep=helper
	kernel/z-fast.ko alias=hash
	kernel/a-slow.ko alias=hash
	kernel/helper.ko needs:extra
	kernel/extra.ko
	kernel/card.ko alias=pci:card* firmware=card/a.bin firmware=card/b.bin firmware=many/*.fw firmware=link.bin firmware=gone.bin
	kernel/sly.ko firmware=../../etc/secret firmware=/etc/secret firmware=out/secret firmware=.*/.*/etc/secret
	kernel/other.ko
EOF
out_modules=out/lib/modules/$release
rules=out/etc/modprobe.d/modrig-bundle.conf

bundle() {
	modrig bundle --root "$root" "$@"
}

# holds 'NAME...' DESCRIPTION: the modules in a fresh bundle, which is then removed.
holds() {
	is "$(find out -name '*.ko*' | sed 's|.*/||; s/\.ko$//' | sort | xargs)" "$1" "$2"
	rm -r out
}

succeeds "an alias" bundle -o out fs-test
run modprobe --root out -D fs-test
is "$(sed 's|.*/||' "$out_file" | xargs)$err" 'base.ko z-fast.ko a-slow.ko fs.ko' \
	"the bundle is indexed, with its source's priorities"
must bundle -o again fs-test
succeeds "the same input gives the same bytes" diff -r out again
holds 'a-slow base extra fs helper z-fast' "it has dependencies, every provider, and weakdeps"

succeeds "--list" bundle --list -o out helper
is "$(sed "s|$modules/||" "$out_file" | xargs)" \
	'kernel/extra.ko kernel/helper.ko modules.builtin modules.builtin.modinfo' "prints the sources"
succeeds "--json" bundle --list --json extra
contains "$out" "{\"kind\":\"module\",\"source\":\"$modules/kernel/extra.ko\",\"path\":\"/lib/modules/$release/kernel/extra.ko\"}" \
	"has both paths"
fails "an unknown name" bundle -o out fs nothing
contains "$err" "no module 'nothing'" "is named"
mv "$modules/kernel/extra.ko" .
fails "a file that the index lists is missing" bundle -o out fs
mv extra.ko "$modules/kernel"
fails "nothing has been written so far" test -e out
fails "the source is refused as the output" bundle -o "$root" fs
fails "and so is an empty name" bundle -o '' fs
fails "an output is needed" bundle fs
fails "and a name" bundle -o out

configure 'options base s="a # b\\c"' 'options other x=1' 'alias mine fs' 'options mine y=2' \
	'alias theirs other' 'softdep fs pre: post:' 'weakdep fs other2' 'install base echo "#" \\n' \
	'blacklist extra' 'include more'
echo 'options fs z=3' >"$conf/more"
succeeds "with configuration" bundle -o out mine
contains "$err" 'not the programs that it runs' "an install command draws a warning"
is "$(modprobe --root out -D mine | sed "s|$scratch/out||")" \
	"$(modprobe --root "$root" -D mine | sed "s|$root||")" "the bundle plans as its source does"
lacks "$(cat "$rules")" theirs "rules for other modules stay out"
succeeds "a second run" bundle -o out other
contains "$(cat "$rules")" 'options fs z=3' "keeps the rules of the first"
holds 'base extra fs helper other' "and its modules"

configure 'blacklist a_slow' 'mask helper'
succeeds "with a blacklist and a mask" bundle -o out hash fs-test
contains "$(cat "$rules")" 'blacklist a_slow' "a blacklisted softdep comes with its rule"
holds 'a-slow base fs z-fast' "a masked weakdep stays out"
must bundle -o out hash
holds z-fast "so does a blacklisted provider of an alias"
fails "a masked module is refused" bundle -o out helper
contains "$err" "$conf/test.conf:2" "with its rule"
configure

firmware=$root/lib/firmware
mkdir -p "$firmware/card" "$firmware/updates/card" "$firmware/many" "$root/store"
for file in card/a.bin updates/card/a.bin card/b.bin.xz many/1.fw many/1.fw.zst many/2.fw.zst many/3.txt; do
	echo "$file" >"$firmware/$file"
done
: >"$firmware/updates/card/b.bin"
echo linked >"$root/store/real.bin"
ln -s /store/real.bin "$firmware/link.bin"
mkdir -p "$kernel/sys/bus/pci/devices/1" "$kernel/sys/bus/pci/devices/2"
echo MODALIAS=pci:card1 >"$kernel/sys/bus/pci/devices/1/uevent"
echo MODALIAS=pci:unknown >"$kernel/sys/bus/pci/devices/2/uevent"
succeeds "--host" bundle --host -o out
is "$(cd out/lib/firmware && find . -type f | sort | xargs)" \
	'./card/b.bin.xz ./link.bin ./many/1.fw ./many/2.fw.zst ./updates/card/a.bin' \
	"firmware is what the kernel would take, which an empty file is not"
is "$(cat out/lib/firmware/link.bin)" linked "a link is followed inside the root"
is "$err" "modrig: WARNING: card may need the firmware gone.bin, which is not in $firmware" \
	"missing firmware is a warning"
holds card "the devices' drivers are in"

mkdir -p out/lib/firmware/updates/many out/lib/firmware/card
touch out/lib/firmware/updates/many/1.fw out/lib/firmware/card/b.bin out/lib/firmware/card/a.bin
echo extra/card.ko | make_modules "$out_modules"
succeeds "an output that holds other copies" bundle -o out card
is "$(sed -n 's|.*/out/lib/\(.*\) was already there.*|\1|p' "$err_file" | xargs)" \
	"firmware/card/b.bin firmware/updates/many/1.fw modules/$release/extra/card.ko" \
	"each that could hide a bundled file is named"
is "$(cat "$out_modules/modules.dep")" kernel/card.ko: "but the index has the bundled module"
must bundle -o out other
contains "$(cat "$out_modules/modules.dep")" kernel/card.ko: "also after a run for another"
holds 'card card other' "and the other copy is kept"
succeeds "a fresh output" bundle -o out card
run bundle -o out card
lacks "$err" 'already there' "a bundle's own files are not"
rm -r out

echo 'kernel/odd.ko firmware=odd[1].bin' | make_tree
echo odd >"$firmware/odd[1].bin"
succeeds "brackets in a firmware name" bundle --list odd
contains "$out" "$firmware/odd[1].bin" "also stand for themselves"

echo secret >"$root/etc/secret"
mkdir outside out
echo secret >outside/secret
ln -s "$scratch/outside" "$firmware/out"
ln -s "$scratch/outside" out/lib
succeeds "firmware names that climb, and an output with a link that leads out" bundle -o out sly
contains "$err" "ignoring the firmware '../../etc/secret'" "the name is refused"
is "$(find out -name secret)" '' "nothing is taken from outside the firmware directory"
is "$(ls outside)" secret "nothing is written outside the output"
rm -r out

if has_codec XZ; then
	echo kernel/packed.ko.xz | make_tree
	echo packed.ko | make_modules plain
	must bundle -o out packed
	same_file "$out_modules/kernel/packed.ko.xz" "$modules/kernel/packed.ko.xz" "a module is copied as it is"
	succeeds "--decompress" bundle --decompress -o out packed
	same_file "$out_modules/kernel/packed.ko" plain/packed.ko "stores it plain"
	holds packed "in place of the other form"
else
	skip "--decompress" "this build has no xz"
fi
done_testing
