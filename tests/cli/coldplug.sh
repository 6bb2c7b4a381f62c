#!/bin/sh
# modrig coldplug, which loads as modprobe -j does.
# shellcheck disable=SC2317 # the harness calls the functions
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	kernel/core.ko
	kernel/bridge.ko needs:core alias=pci:bridge*
	kernel/disk.ko needs:core alias=inner:disk*
	kernel/special.ko alias=pci:card1*
	kernel/generic.ko alias=pci:card*
	kernel/keys.ko alias=input:keys
	kernel/idle.ko alias=pci:absent
EOF

# device BUS NAME MODALIAS [DRIVER]
device() {
	mkdir -p "$kernel/sys/bus/$1/devices/$2"
	printf '%s\n' ${4:+"DRIVER=$4"} "MODALIAS=$3" >"$kernel/sys/bus/$1/devices/$2/uevent"
}

# The bridge's driver brings a bus with a disk, and one more device that "generic" matches.
machine() {
	reboot
	device inner disk inner:disk7
	device inner card pci:card3
	mv "$kernel/sys/bus/inner" "$kernel/inner"
	echo "mv '$kernel/inner' '$kernel/sys/bus'" >"$kernel/script/bridge.init"
	device pci 1 pci:bridge0
	device pci 2 pci:card2 generic
	device pci 3 pci:card1
	device pci 4 pci:unknown
	mkdir -p "$kernel/sys/class/input/input0" "$kernel/sys/class/input/event0"
	echo input:keys >"$kernel/sys/class/input/input0/modalias"
}

coldplug() {
	modrig coldplug --root "$root" "$@"
}

has_loaded() {
	is "$(sort "$kernel/loaded" | xargs)" "$1" "$2"
}

fails "without /sys" coldplug
contains "$err" 'mount sysfs' "it says what to do"

machine
succeeds "one at a time" coldplug -j 1
loaded_are 'core bridge special generic keys disk' \
	"a generic driver waits for a better one, and a new bus gets its round"
is "$out$err" '' "in silence"
forget_calls
succeeds "again" coldplug
calls_are '' "there is nothing to do"

machine
echo "sleep 0.2; cp '$kernel/loaded' '$kernel/seen'" >"$kernel/script/special.init"
succeeds "in parallel" coldplug
has_loaded 'bridge core disk generic keys special' "the same modules load"
lacks "$(cat "$kernel/seen")" generic "and the priorities hold"

machine
succeeds "a dry run" coldplug -nv
is "$(sed 's|.*/||; s/.ko//' "$out_file" | xargs)" 'core bridge special generic keys' "shows one round"
calls_are '' "and loads nothing"

machine
configure 'blacklist special' 'mask core' 'options keys speed=2'
succeeds "with a blacklist and a mask" coldplug -j 1
calls_are 'finit generic 0; finit keys 0 speed=2' "they are honoured, as are options"
lacks "$err" masked "and are no failure"
configure

machine
echo ENODEV >"$kernel/script/generic.load"
succeeds "a driver may find no hardware" coldplug
is "$err" '' "in silence"
is "$(grep -c generic "$kernel/calls")" 1 "it is not tried again in the next round"

machine
echo EIO >"$kernel/script/special.load"
fails "any other refusal fails" coldplug
is "$(grep -c "could not insert 'special'" "$err_file")" 1 "it is told once"
has_loaded 'bridge core disk generic keys' "and the rest is loaded"

machine
succeeds "--driverless" coldplug -n --driverless
is "$out" "$(printf '/sys/bus/pci/devices/%b\n' '1\tpci:bridge0\tbridge' \
	'3\tpci:card1\tspecial generic' '4\tpci:unknown')" "lists unbound devices and their modules"

reboot
device pci 1 pci:card1
echo ENODEV >"$kernel/script/generic.load"
configure 'install special echo noise'
succeeds "--json" coldplug --json --driverless
is "$out" "$(tr -d '\n\t' <<-EOF
	{"modules":[{"name":"special","result":"loaded","path":"$modules/kernel/special.ko",
	"command":"echo noise","parameters":"","error":null},
	{"name":"generic","result":"skipped","path":"$modules/kernel/generic.ko","command":null,
	"parameters":"","error":"could not insert 'generic': No such device"}],
	"driverless":[{"path":"/sys/bus/pci/devices/1","modalias":"pci:card1",
	"modules":["special","generic"]}]}
EOF
)" "has each result, and no command's output"
is "$err" noise "which goes to standard error"

fails "an operand is refused" coldplug extra
fails "and so is a bad number of jobs" coldplug -j many
done_testing
