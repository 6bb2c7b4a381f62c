#!/bin/sh
# modprobe: the modes that only print, and where it looks.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

built_in inside inside-alias
make_tree <<-EOF
	kernel/lib/base.ko export:base_data,crc=0xabcdef01 no:api
	kernel/net/left.ko import:base_data,crc=0xabcdef01 version:module_layout,crc=2 depends=base alias=twice:* alias=twice:a*
	kernel/net/right-hand.ko import:base_data depends=base "softdep=pre: left" alias=twice:a
EOF

must probe left
prints 'insmod kernel/lib/base.ko 
insmod kernel/net/left.ko 
insmod kernel/net/right-hand.ko ' "-D prints each step once, loaded or not" probe -D right-hand
prints 'builtin inside' "-D and a built-in" probe --show-depends inside-alias
prints 'left
right_hand' "-R prints each module once" probe -R twice:a
prints inside "-R and a built-in" probe --resolve-alias inside-alias
refuses 'not found' "-R and a miss" probe -R absent
refuses 'not found' "-D and a miss" probe -D absent

configure 'options base n=1' 'install left echo hi' 'blacklist right-hand' 'alias an-alias base' \
	'remove left echo bye' 'softdep base pre: x post: y' 'weakdep base z' 'mask other'
prints 'insmod kernel/lib/base.ko n=1 
install echo hi m=2' "-D shows options and commands" probe -D left m=2
prints '' "-D applies the blacklist" probe -Db right-hand
prints right_hand "-R does not" probe -Rb right-hand
for flag in -c --show-config --showconfig; do
	prints 'blacklist right_hand
mask other
install left echo hi
remove left echo bye
alias an_alias base
options base n=1
softdep right_hand pre: left
softdep base pre: x post: y
weakdep base z

# End of configuration files. Dumping indexes now:

alias twice:* left
alias twice:a right_hand
alias twice:a* left
alias symbol:base_data base
alias symbol:left_api left
alias symbol:right_hand_api right_hand' "$flag" probe $flag
done

all='kernel/lib/base.ko
kernel/net/left.ko
kernel/net/right-hand.ko'
prints "$all" "-l" probe -l
prints kernel/net/right-hand.ko "-l with a pattern" probe --list 'right-*'
prints 'kernel/net/left.ko
kernel/lib/base.ko' "-l with several" probe -l left 'b???.ko'
prints kernel/lib/base.ko "-l -t" probe -l -t lib
prints kernel/net/left.ko "-l --type with a pattern" probe -l --type=net 'l*'
prints '' "-t takes whole components" probe -l -t ne
prints '' "-l and no match" probe -l absent

tab=$(printf '\t')
for flag in --show-modversions --dump-modversions; do
	prints "0xabcdef01${tab}base_data
0x00000002${tab}module_layout" $flag probe $flag "$modules/kernel/net/left.ko"
done
prints "0xabcdef01${tab}base_data" "--show-exports" probe --show-exports "$modules/kernel/lib/base.ko"
echo bare.ko no:api | make_modules "$scratch"
refuses 'has no exports' "--show-exports and none, as with kmod" probe --show-exports bare.ko
refuses 'has no symbol versions' "--show-modversions and none" probe --show-modversions bare.ko
refuses 'No such file' "--show-exports and no file" probe --show-exports absent.ko
refuses 'not an ELF file' "--show-modversions and a text file" probe --show-modversions "$conf/test.conf"
refuses 'cannot write' "a failed write is a failure" sh -c "modprobe -d '$root' -c >/dev/full"

configure 'options base from=directory'
echo 'options base from=file' >any-name
prints 'insmod kernel/lib/base.ko from=file from=directory ' "-C takes files and directories" \
	modprobe --dirname=root --config="$conf" -C any-name -C absent -D base
echo other >"$kernel/release"
refuses 'lib/modules/other' "the release is the running kernel's" probe -R base
prints base "unless -S names one" probe --set-version="$release" -R base

echo 'base.from=cmdline' >"$kernel/proc/cmdline"
mkdir -p "$root/lib/modprobe.d" "$root/run/modprobe.d" "$root/etc/modules" "$root/etc/more"
echo 'options base from=lib' >"$root/lib/modprobe.d/a.conf"
echo 'options base from=hidden' | tee "$root/lib/modprobe.d/test.conf" "$conf/b.conf.old" \
	"$conf/.c.conf" "$root/run/modprobe.d/test.conf" >"$root/lib/modprobe.d/masked.conf"
ln -s /dev/null "$conf/masked.conf"
prints 'insmod kernel/lib/base.ko from=lib from=directory ' \
	"--root has its own release and configuration, read by base name" modprobe --root "$root" -D base
prints 'insmod kernel/lib/base.ko from=lib from=directory ' "and ignores what is loaded" \
	modprobe --root "$root" -nv base
for kind in 'broken link:ln -s /opt/gone.conf' 'broken link:ln -s a.conf' directory:mkdir; do
	# shellcheck disable=SC2086 # a command and its arguments
	must ${kind#*:} "$conf/a.conf"
	run modprobe --root "$root" -D base
	contains "$out" 'from=lib' "what '${kind#*:}' makes does not hide a later file"
	is "$err" "modprobe: WARNING: ignoring $conf/a.conf: it is a ${kind%:*}" "and is named"
	rm -r "$conf/a.conf"
done
rm "$root"/*/modprobe.d/*.conf
printf '%s\n' 'options base from=legacy' 'include /etc/more' 'include modprobe.conf' >"$root/etc/modprobe.conf"
echo 'options base from=included' >"$root/etc/more/a.conf"
echo 'from=small' >"$root/etc/modules/base"
prints 'insmod kernel/lib/base.ko from=legacy from=included from=small ' \
	"/etc/modprobe.conf, include, and BusyBox's /etc/modules/NAME" modprobe --root "$root" -D base
silently 0 "-q outranks -v" modprobe --root "$root" -nqv base
refuses 'No such file' "a mistyped --root" modprobe --root absent -R base
mkdir "$root/lib/modules/second"
refuses "several kernels; name one of: $release, second" "an ambiguous one" modprobe --root root -R base

done_testing
