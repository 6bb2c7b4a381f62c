#!/bin/sh
# Trees and modules however they were made.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

built_in inside inside-alias
make_tree <<-EOF
	kernel/base.ko
	kernel/early.ko
	kernel/fs/middle.ko needs:base
	kernel/fs/top-most.ko needs:middle alias=dev:[0-2]x* "softdep=pre: early"
	kernel/another.ko alias=dev:1*
EOF
cp -R "$modules" pristine

restore() {
	rm -rf "$modules"
	cp -R pristine "$modules"
}

# shellcheck disable=SC2317 # called through run
answers() {
	probe -D top-most && probe -aR dev:1x symbol:base_api inside inside-alias && probe -l &&
		! probe -q dev:3x
}
run answers
right=$out
contains "$right" 'top_most
another
base
inside
kernel/base.ko' "the answers from whole indexes"

# same_answers DESCRIPTION [WARNING]
same_answers() {
	run answers
	is "$status:$out" "0:$right" "$1: the same answers"
	run probe -aD top-most dev:1x symbol:base_api inside
	if [ -z "${2-}" ]; then
		is "$err" '' "$1: no warning"
	else
		matches "$(wc -l <"$err_file") $err" "^1 .*WARNING: .*$2.*run depmod" "$1: one warning"
	fi
	restore
}

rm "$modules"/*.bin
same_answers "text indexes only"
rm "$modules"/modules.dep "$modules"/modules.alias "$modules"/modules.symbols "$modules"/modules.builtin
same_answers "binary indexes only"
rm "$modules"/*.bin
sed -i "s|kernel/|/lib/modules/$release/&|g" "$modules/modules.dep"
same_answers "absolute paths"
rm "$modules"/*.bin
sed -i 's/$/\r/' "$modules/modules.dep" "$modules/modules.alias" "$modules/modules.builtin"
same_answers "CRLF line ends"
rm "$modules"/*.bin
sed -i 's/ / \\\n\t/g' "$modules/modules.dep"
same_answers "continued lines"
rm "$modules"/*.bin "$modules"/modules.dep "$modules"/modules.alias "$modules"/modules.symbols \
	"$modules"/modules.softdep
same_answers "no index" modules.dep

echo 'extra/new.ko needs:base' | make_modules
echo 'extra/new.ko: kernel/base.ko' >>"$modules/modules.dep"
sed -i '/^#/d; $a alias new-alias new' "$modules/modules.alias"
prints 'insmod kernel/base.ko 
insmod extra/new.ko ' "a module that BusyBox's depmod added beside old binary indexes" probe -D new-alias
restore

for index in dep alias symbols builtin; do
	file=$modules/modules.$index.bin
	head -c 20 "pristine/modules.$index.bin" >"$file"
	same_answers "a truncated ${file##*/}" "${file##*/}"
	echo 'not an index at all' >"$file"
	same_answers "a foreign ${file##*/}" "${file##*/}"
done
whole_dump=$(probe -c)
truncate -s -8 "$modules/modules.alias.bin" "$modules/modules.symbols.bin"
run probe -c
is "$status $out" "0 $whole_dump" "-c goes on from the text index where the binary one is cut short"
restore
: >"$modules/modules.dep.bin"
: >"$modules/modules.dep"
same_answers "what a power cut leaves" empty
rm "$modules"/*.bin
echo 'no colon here' >>"$modules/modules.dep"
same_answers "a damaged modules.dep" 'line 6'

rm "$modules"/*.bin
echo far.ko | make_modules "$root/opt"
echo '/opt/far.ko: kernel/base.ko' >>"$modules/modules.dep"
prints "insmod kernel/base.ko 
insmod $root/opt/far.ko " "a module outside the tree is still inside --root" modprobe --root "$root" -D far
restore

rm "$modules/kernel/early.ko"
silently 0 "a softdep that is gone" probe top-most
loaded_are 'base middle top_most' "does not stop the load"
rm "$modules/kernel/base.ko"
run probe -D middle
contains "$status $err" "1 modprobe: ERROR: could not insert 'middle': $modules/kernel/base.ko is missing" \
	"a dependency that is gone"
if has_codec XZ; then
	echo kernel/base.ko.xz | make_modules
	prints 'insmod kernel/base.ko.xz 
insmod kernel/fs/middle.ko ' "one that was compressed after depmod" probe -D middle
fi

rm -r "$modules"
refuses 'not found in directory' "no module directory" probe base
make_modules <<-EOF
	kernel/one.ko needs:two
	kernel/two.ko needs:one
	kernel/orphan.ko needs:absent
	kernel/old.ko
	updates/old.ko
EOF
echo junk >"$modules/kernel/corrupt.ko"
refuses 'dependency cycle' "a cycle, without an index" probe one
refuses 'absent' "a dependency that is not there" probe orphan
run probe -D old
is "$out" "insmod $modules/updates/old.ko " "updates/ wins, and a corrupt module does no harm"

for form in 'no:name crcs:absolute' 'class:32 machine:40' 'order:big machine:22' symbols:stripped \
	'class:32 order:big machine:20' sections:66000 versions:extended exports:flags signature:dummy; do
	rm -r "$modules"
	reboot
	make_tree <<-EOF
		provider.ko export:thing,gpl,ns=SPACE,crc=7 $form
		user.ko import:thing,crc=7 import:optional,weak $form
	EOF
	run probe user
	loaded_are 'provider user' "modules with $form"
done

done_testing
