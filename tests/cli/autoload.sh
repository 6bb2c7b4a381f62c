#!/bin/sh
# modrig autoload. tests/guest/parallel.t has the kernel command line, which --root leaves out.
# shellcheck disable=SC2317 # the harness calls the functions
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	kernel/base.ko parmtype=n:int parmtype=s:charp
	kernel/top.ko needs:base
	kernel/one.ko alias=first
	kernel/two-x.ko
EOF
lists=$root/etc/modules-load.d
mkdir -p "$lists" "$root/usr/lib/modules-load.d"

autoload() {
	reboot
	modrig autoload --root "$root" "$@"
}

succeeds "without any list" autoload
calls_are '' "nothing is loaded"

echo one >"$root/usr/lib/modules-load.d/a.conf"
echo top >"$root/usr/lib/modules-load.d/b.conf"
echo two-x >"$lists/b.conf"
echo top >"$lists/c.txt"
succeeds "modules-load.d" autoload
loaded_are 'one two_x' "files go by name, /etc wins, and only .conf counts"
rm "$root/usr/lib/modules-load.d"/* "$lists"/*

for text in 'one\ntwo_x\n' '\357\273\277one\r\ntwo_x\r\n' '# a\n; b\n\n  one # c\n\ttwo-x' \
	'one.ko\n"two_x"' 'one,two_x' 'one, two_x' 'first\ntwo_x\none'; do
	# shellcheck disable=SC2059 # the escapes are the test
	printf "$text" >"$lists/a.conf"
	run autoload
	calls_are "finit one 0; finit two_x 0$err" "a list as people write it: $text"
done

echo top >"$lists/a.conf"
echo "base n = 2 s='x y'" >"$root/etc/modules"
configure 'options base n=1'
succeeds "/etc/modules" autoload -j 2
calls_are 'finit base 0 n=1 n=2 s="x y"; finit top 0' \
	"parameters reach a module that an earlier line needs, and no other"
ln -s /etc/modules "$lists/modules.conf"
succeeds "with Debian's link to it" autoload
calls_are 'finit base 0 n=1 n=2 s="x y"; finit top 0' "it is read once"
rm "$lists/modules.conf" "$root/etc/modules"

printf '%s\n' top one two_x >"$lists/a.conf"
configure 'blacklist one' 'mask base'
succeeds "a blacklist and a mask" autoload
loaded_are two_x "are honoured"
configure

printf '%s\n' one tpo two_x >"$lists/a.conf"
fails "an unknown name" autoload
contains "$err" "$lists/a.conf:2: there is no module 'tpo'" "is told with its line"
loaded_are 'one two_x' "and the rest is loaded"
fails "--json" autoload -n --json
contains "$out" '{"name":"tpo","result":"not-found"' "has the unknown name"
contains "$out" '{"name":"one","result":"would-load"' "and what a dry run would load"
calls_are '' "which loads nothing"

printf '%s\n' one two_x >"$lists/a.conf"
reboot
echo ENODEV >"$kernel/script/one.load"
fails "a listed module that finds no hardware fails" modrig autoload --root "$root"
loaded_are two_x "and the rest is loaded"
done_testing
