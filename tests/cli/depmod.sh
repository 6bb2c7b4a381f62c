#!/bin/sh
# depmod: what it writes, and its flags.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/depmod.sh"

new_tree <<-'EOF'
	kernel/top-mod.ko needs:left,right alias=pci:v1-[0-2]* alias=twice alias=twice "softdep=pre: x"
	kernel/left.ko needs:base weakdep=w alias=devname:net/tun alias=char-major-10-200
	kernel/right.ko needs:base class:32 order:big alias=block-major-7-1 alias=devname:disk
	kernel/base.ko alias=char-major-4-*
	extra/b.ko
	extra/a.ko
EOF
printf 'kernel/%s.ko\r\n' top-mod gone right top-mod left >"$modules/modules.order"
printf kernel/base.ko >>"$modules/modules.order"
echo kernel/fs/built-in.ko >"$modules/modules.builtin"
printf 'built_in.license=GPL\0built_in.alias=fs-x\0' >"$modules/modules.builtin.modinfo"

umask 077
succeeds "a plain run" index
umask 022
is "$out$err" "" "is silent"
index_is dep "kernel/top-mod.ko: kernel/right.ko kernel/left.ko kernel/base.ko; \
kernel/right.ko: kernel/base.ko; kernel/left.ko: kernel/base.ko; kernel/base.ko:; \
extra/a.ko:; extra/b.ko:" "modules.dep follows an untidy modules.order, then paths"
contains "$(cat "$modules/modules.alias")" "alias pci:v1-[0-2]* top_mod" "aliases are verbatim"
index_is softdep "softdep top_mod pre: x" modules.softdep
index_is weakdep "weakdep left w" modules.weakdep
index_is devname "right disk b7:1; left net/tun c10:200" modules.devname
contains "$(cat "$modules/modules.symbols")" "alias symbol:base_api base" modules.symbols
is "$(probe -R -a pci:v1_1z symbol:left_api fs-x | xargs)" "top_mod left built_in" \
	"the binary indexes answer"
is "$(stat -c %a "$modules/modules.dep.bin")" 644 "the mode ignores the umask"
is "$(find "$modules" -name '.*')" "" "no temporary file stays"
good=$(sums)

text=$(cd "$modules" && cat modules.dep modules.alias modules.softdep modules.weakdep \
	modules.symbols modules.devname)
rm "$modules/modules.dep"
run index -n
is "$out" "$text" "-n prints the text indexes"
fails "and writes nothing" test -e "$modules/modules.dep"

for flags in -a -q -r -u -j1 -j7 --no-cache --strict; do
	rm -f "$modules/modules.dep"
	run index "$flags"
	is "$status $out$err $(sums)" "0  $good" "$flags gives the same files"
done
run index -v
contains "$out" "$modules/kernel/left.ko needs \"base_api\": $modules/kernel/base.ko" -v
run index -w
is "$err" "depmod: WARNING: duplicate module alias: twice top_mod" -w

succeeds -o index -o "$scratch/new/out"
same_file "$scratch/new/out/lib/modules/$release/modules.dep" "$modules/modules.dep" \
	"-o makes its directory"
mv "$root/lib/modules" "$root/other"
succeeds "-m with -o" index -m /other -o moved
same_file "moved/other/$release/modules.dep" "$root/other/$release/modules.dep" "-m moves both"
fails "a missing directory" index
contains "$err" "could not open directory $modules" "is named"
mv "$root/other" "$root/lib/modules"

run index "$modules/kernel/left.ko" "$modules/kernel/base.ko"
index_is dep "kernel/left.ko: kernel/base.ko; kernel/base.ko:" "operands replace the scan"
run index -a "$modules/kernel/left.ko"
is "$(sums)" "$good" "unless there is -a"
fails "a relative operand" index kernel/left.ko
fails "a missing operand" index "$modules/gone.ko"
fails "a bad release" depmod -b "$root" left.ko
is "$err" "depmod: ERROR: Bad version passed left.ko" "is named"
fails "a long prefix" index -P ab
fails "a bad thread count" index -j many
is "$(sums)" "$good" "none of which touches the indexes"

new_tree </dev/null
rm "$modules"/modules.*
succeeds "an empty tree" index
is "$(echo "$err" | grep -c 'WARNING: could not open modules')" 3 "warns of each missing list"
is "$(cat "$modules"/modules.builtin*.bin "$modules/modules.devname")" "" "and has empty files"

# Symbols
new_tree <<-'EOF'
	a.ko export:twin export:named,ns=SPACE symbols:stripped
	b.ko export:twin
	dotted.ko import:.twin
	old.ko version:twin,crc=1
	new.ko versions:extended version:named,crc=1
EOF
run index
index_is dep "a.ko:; b.ko:; dotted.ko: b.ko; new.ko: a.ko; old.ko: b.ko" \
	"the later exporter wins; dotted names and both version tables are read"
lacks "$(cat "$modules/modules.symbols")" SPACE "a namespace is no export"

new_tree <<-'EOF'
	a.ko export:f symbols:underscore
	b.ko import:f import:printk symbols:underscore
EOF
echo 'c000 r ___ksymtab_printk' >map
run index -P _ -e -F map
is "$err" "" "-P applies to System.map"
index_is dep "a.ko:; b.ko: a.ko" "and to imports"

new_tree <<-'EOF'
	a.ko export:f,crc=1 import:good,crc=2 import:changed,crc=3 import:absent import:optional,weak
	b.ko import:f,crc=9 versions:extended
EOF
printf '0x%08x\t%s\t%s\tEXPORT_SYMBOL\t\n' 2 good vmlinux 4 changed vmlinux 5 absent x/y >symvers
printf 'c000 r __ksymtab_%s\n' good changed >map
succeeds "-e only warns" index -e -E symvers -F /dev/null
is "$(echo "$err" | sed "s|depmod: WARNING: $modules/||")" \
	"a.ko disagrees about version of symbol changed
a.ko needs unknown symbol absent
b.ko disagrees about version of symbol f" "-e -E"
run index -ae -F map
is "$err" "depmod: WARNING: $modules/a.ko needs unknown symbol absent" "-e -F"
fails "--strict fails on that warning" index -e -F map --strict
run index -F map
is "$status$err" 0 "-F alone is silent"
run index -e
is "$status $err" "0 depmod: WARNING: -e needs -E or -F" "-e alone"
fails "an unreadable map" index -F absent

# -A
# quick_does nothing|rebuild DESCRIPTION
quick_does() {
	before=$(stat -c %i "$modules/modules.alias")
	run index -A
	did=rebuild
	[ "$(stat -c %i "$modules/modules.alias")" != "$before" ] || did=nothing
	is "$status$err $did" "0 $1" "-A: $2"
}
new_tree <<-'EOF'
	kernel/a.ko
	kernel/b.ko
EOF
must index
quick_does nothing "a fresh tree"
run index -A -n
is "$out" "" "-A -n prints nothing then"
rm "$modules/kernel/b.ko"
quick_does rebuild "a deleted module"
echo updates/a.ko | make_modules
touch -t 200001010000 "$modules/updates/a.ko"
quick_does rebuild "a module added with an old date"
quick_does nothing "and afterwards"
echo 'search kernel' >"$rules/x.conf"
quick_does rebuild "a rule that changes the choice"
sleep 0.05 # Past the granularity of file times.
touch -t 200001010000 "$modules/kernel/a.ko"
quick_does rebuild "a module replaced under an old date"
rm "$modules/modules.symbols.bin"
quick_does rebuild "a missing index"
sleep 0.05
echo kernel/c.ko >"$modules/modules.builtin"
quick_does rebuild "a new list of built-ins"
printf '%s\n' one.ko two.ko staged/c.ko extra/c.ko | make_modules "$scratch"
must mv extra "$modules"
ln -s "$scratch/one.ko" "$modules/linked.ko"
must index
sleep 0.05
ln -sf "$scratch/two.ko" "$modules/linked.ko"
quick_does rebuild "a link that leads to another old file"
sleep 0.05
rm -r "$modules/extra"
must mv staged "$modules/extra"
quick_does rebuild "a directory swapped for an old one with the same names"
quick_does nothing "and after those"
rm "$modules/linked.ko"
must mv "$modules/modules.builtin" "$root/list"
ln -s /list "$modules/modules.builtin"
must depmod --root "$root"
sleep 0.05
echo kernel/added.ko >"$root/list"
must depmod -A --root "$root"
prints 'builtin added' "-A: a list that is a link within a root" probe -D added

refuses 'output directory is empty' "an empty -o does not mean /" depmod -n -b "$root" -o '' "$release"
done_testing
