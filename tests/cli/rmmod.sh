#!/bin/sh
# rmmod and lsmod.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_modules . <<-EOF
	base.ko
	left-leaf.ko needs:base
	right.ko needs:base
EOF

load_all() {
	reboot
	for file in base left-leaf right; do
		must insmod $file.ko
	done
	forget_calls
}

header='Module                  Size  Used by'
prints "$header" "lsmod with nothing loaded" lsmod
load_all
run lsmod -v
is "$(echo "$out" | sed 's/right,left_leaf/left_leaf,right/')" "$header
right                  16384  0
left_leaf              16384  0
base                   16384  2 left_leaf,right" "lsmod lists the newest first, with holders"

refuses 'rmmod: ERROR: Module base is in use by: ' "a held module" rmmod base
matches "$err" 'left_leaf right|right left_leaf' "names its holders"
calls_are '' "without troubling the kernel"
refuses 'could not remove module base' "-f does not help against holders" rmmod -f base
forget_calls
silently 0 "a dash, and a path with a suffix" rmmod left-leaf some/where/right.ko.xz
calls_are 'delete left_leaf nonblock; delete right nonblock' "name the modules; no call blocks"
loaded_are base "a dependency stays"

echo 1 >"$kernel/sys/module/base/refcnt"
refuses 'Module base is in use' "a module with a reference" rmmod base
silently 0 "--force" rmmod --force base
calls_are 'delete base nonblock,force' "asks the kernel to force"

load_all
refuses 'Module absent is not currently loaded' "one failure among several" rmmod right absent left_leaf
loaded_are base "does not stop the others"
echo EBUSY >"$kernel/script/base.unload"
refuses 'could not remove module base: ' "the kernel's refusal" rmmod base
silently 1 "-q keeps the status" rmmod -q base
silently 1 "-s keeps the status" rmmod -s base
contains "$(cat "$kernel/syslog")" 'could not remove module base' "and sends the message to syslog"

load_all
silently 0 "-a alone does nothing" rmmod -a
silently 0 "flags that do nothing" rmmod -w -v -r right
loaded_are 'base left_leaf' "and only the named module goes"
refuses 'missing module name' "no operand" rmmod
refuses 'no-such-flag' "an unknown flag" rmmod left_leaf --no-such-flag
for name in '' . .. / '*' '%n' "$(printf '%0300d' 0)"; do
	refuses 'rmmod: ERROR: ' "the name '$(printf %.20s "$name")'" rmmod -- "$name"
done
loaded_are 'base left_leaf' "none of which unloads anything"

: >"$kernel/no-sys"
refuses 'in use by: left_leaf' "without /sys, /proc names the holders" rmmod base
: >"$kernel/no-proc"
refuses 'could not remove module base' "without either, the kernel judges" rmmod base
refuses 'could not remove module absent' "also of a module that is not there" rmmod absent
silently 0 "and an unused module goes" rmmod left_leaf
refuses '/proc/modules' "lsmod needs /proc" lsmod
silently 1 "lsmod -s" lsmod -s
contains "$(cat "$kernel/syslog")" /proc/modules "sends the message to syslog"

reboot
cat >"$kernel/proc/modules" <<-EOF
	a_name_longer_than_its_column 123456789 1 old, Live 0xffffffffc0000000 (OE)
	stuck 4096 0 [permanent], Live 0x0
	leaving 4096 -1 - Unloading 0x0 (O-)
	no_unload 4096 - - Live 0x0
	old 512 0 -
EOF
prints "$header
a_name_longer_than_its_column 123456789  1 old
stuck                   4096  0
leaving                 4096  -1
no_unload               4096  -2
old                      512  0" "lsmod reads every kernel's /proc/modules" lsmod
refuses 'too many arguments' "lsmod takes no operand" lsmod base
refuses 'no-such-flag' "lsmod and an unknown flag" lsmod --no-such-flag
refuses 'cannot write to standard output' "a failed write is a failure" sh -c 'lsmod >/dev/full'

for tool in insmod rmmod lsmod modprobe; do
	run $tool --help
	matches "$status $out" "^0 Usage: $tool " "$tool --help"
	run $tool -V
	matches "$status $out" '^0 kmod version 34 .*modrig' "$tool -V"
done

done_testing
