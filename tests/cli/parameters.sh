#!/bin/sh
# Parameters on the command line arrive as meant, or the user hears why not.
# shellcheck disable=SC2016 # text that looks like code
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

echo kernel/serial.ko >"$modules/modules.builtin"
printf 'serial.parmtype=ports:uint\0serial.parm=ports:How many\0' >"$modules/modules.builtin.modinfo"
make_tree <<-EOF
	base.ko parmtype=level:uint
	m.ko needs:base parmtype=a:charp parmtype=b:int parmtype=flag:bool "parm=b:A number"
	dummy.ko parmtype=numdummies:int alias=net
	small.ko class:32 parmtype=size:ulong
EOF
configure ''
tab=$(printf '\t')

# passes STRING ARGUMENT...: the kernel gets STRING.
passes() {
	want=$1
	shift
	reboot
	run probe m "$@"
	calls_are "finit base 0; finit m 0 $want" "$*"
}

# refuses CAUSE ARGUMENT...
refuses() {
	cause=$1
	shift
	reboot
	fails "refused: $*" probe m "$@"
	contains "$err" "$cause" "  with the cause"
	calls_are "" "  before anything loads"
}

passes 'a="x y" b=1' 'a=x y' b=1
is "$err" "" "  without a warning"
passes "a=\"x${tab}y\"" "a=x${tab}y"
passes 'a="x y"' 'a="x y"'
passes 'a="x y" b=1' 'a="x' 'y"' b=1
passes 'flag b=1' '' 'flag b=1'
refuses 'never closed' 'a="x' b=1
refuses 'no name' =1
refuses 'cannot be passed' 'a=say "x y"'

passes 'a="1 b=2"' 'a=1 b=2'
contains "$err" "gets all of '1 b=2' as its value, so 'b' is not set" "  with a warning"
passes 'a="1 z=2"' 'a=1 z=2'
is "$err" "" "  no warning, as z is no parameter"
passes 'a="1 b=2"' 'a="1 b=2"'
is "$err" "" "  no warning, as the quotes say that it is meant"

# inserts STRING ARGUMENT...
inserts() {
	want=$1
	shift
	reboot
	probe base
	run insmod "$modules/m.ko" "$@"
	calls_are "finit base 0; finit m 0 $want" "insmod $*"
}
inserts 'a=1 b=2 flag' 'a=1 b=2 flag'
inserts 'a="x y" b=2' 'a="x y" b=2'
inserts 'a="1 z=2"' 'a=1 z=2'
inserts 'a="plan b"' 'a=plan b'
inserts 'a="1 b=2" flag' 'a=1 b=2' flag
contains "$err" "'b' is not set" "  with a warning"

reboot
succeeds "a misspelt parameter" probe dummy numdumies=2
loaded_are dummy "  loads"
is "$err" "modprobe: WARNING: command line: parameter 'numdumies' of dummy is unknown; did you mean 'numdummies'?" \
	"  with a suggestion"
succeeds "a parameter for a loaded module" probe dummy numdummies=3
matches "$err" "WARNING: .*'numdummies' .*already loaded" "  draws a warning"
contains "$err" "modrig params dummy --set numdummies=3" "  that says how to apply it"
succeeds "a parameter for a built-in" probe serial ports=4
contains "$err" "put serial.ports=4 on the kernel command line" "  says how to apply it"
reboot
succeeds "-q with a misspelt parameter" probe -q dummy numdumies=2
is "$err" "" "  is silent"

# While it loads, the file becomes one without the parameter, which sysfs does not show either.
# So there is a warning if and only if the module is read afterwards.
load_and_swap() {
	echo 'swap.ko parmtype=count:int' | make_modules "$scratch"
	echo 'swap.ko parmtype=other:int' | make_modules "$scratch/other"
	echo "cat $scratch/other/swap.ko >$scratch/swap.ko; rm $kernel/sys/module/swap/parameters/count" \
		>"$kernel/script/swap.init"
	run insmod "$scratch/swap.ko" count=1
}
reboot
load_and_swap
is "$status $err" "0 " "a module is not read after a load with good parameters"
reboot
must mkdir "$kernel/dev"
must ln -s kmsg "$kernel/dev/kmsg"
load_and_swap
contains "$err" "'count' of swap is unknown" "  unless neither sysfs nor the log can tell"

reboot
fails "a bad value" probe dummy numdummies=abc
contains "$err" "command line: parameter 'numdummies' of dummy (int) cannot be 'abc'" "  is explained"
configure '' 'options dummy numdummies=abc'
fails "a bad value in a file" probe dummy numdummies=1
contains "$err" "test.conf:2: parameter 'numdummies' of dummy (int) cannot be 'abc'" "  names its line"
configure ''
echo dummy.numdummies >"$kernel/proc/cmdline"
fails "a missing value on the kernel command line" probe dummy
contains "$err" "kernel command line: parameter 'numdummies' of dummy (int) needs a value" "  says so"

refuses "did you mean 'flag'?" --strict flg
refuses "(int) cannot be 'x'" --strict -n b=x
refuses "'z' of m is unknown" --strict b=x z=1
configure 'options base level=-1'
refuses "test.conf:1: parameter 'level' of base (uint)" --strict
configure ''
passes 'b=0x10 flag dyndbg=+p async_probe' --strict b=0x10 flag dyndbg=+p async_probe
is "$err" "" "  without a warning"
reboot
fails "insmod --strict" insmod --strict "$modules/dummy.ko" numdumies=2
fails "a long is as wide as the module's" probe -n --strict small size=0x100000000
calls_are "" "  neither reaches the kernel"

configure 'install dummy printf "<%s>" $CMDLINE_OPTS ${CMDLINE_OPTS} "$CMDLINE_OPTS"'
run probe dummy 'a=;>ran' 'b=$(>ran) `>ran`' 'c=*'
words='<a=;>ran><b="$(>ran) `>ran`"><c=*>'
is "$out" "$words$words"'<a=;>ran b="$(>ran) `>ran`" c=*>' "an install command gets parameters as text"
fails "  and none of it runs" test -e ran

configure 'alias other base' 'mask base' 'softdep dummy pre: base m'
reboot
for name in base other m; do
	fails "a mask stops $name" probe $name
	contains "$err" "'base' is masked by $conf/test.conf:2" "  and names its line"
done
succeeds "a masked softdep is skipped" probe dummy
calls_are "finit dummy 0" "  and only its user loads"

# modrig params reads the running system's directory, so here a module is named by its path.
configure 'options m b=1' 'options m b=2 a="x y" c=3'
run modrig params --root "$root" m
is "$out" "m: 3 parameters

a (charp)
    configured: x y  ($conf/test.conf:2)

b (int)
    A number
    configured: 2  ($conf/test.conf:2)
    overridden: 1  ($conf/test.conf:1)

flag (bool)" "modrig params"
contains "$err" "test.conf:2: parameter 'c' of m is unknown" "  warns of what will not arrive"
run modrig params --root "$root" --json serial
is "$out" '{"module":"serial","builtin":true,"running":false,"parameters":[{"name":"ports","type":"uint","description":"How many","access":null,"live":null,"settings":[]}]}' \
	"modrig params --json on a built-in"
run modrig params --root "$root" net
contains "$out" "dummy: 1 parameter" "modrig params by alias"
fails "modrig params on an unknown module" modrig params --root "$root" dumy
contains "$err" "did you mean 'dummy'?" "  suggests one"
fails "--set under --root" modrig params --root "$root" m --set b=1

configure ''
probe m b=1 flag=n
live=$kernel/sys/module/m/parameters
run modrig params "$modules/m.ko"
contains "$out" "b (int, can be changed at run time)
    A number
    live:       1" "a live value"
succeeds "--set" modrig params "$modules/m.ko" --set b=5 --set flag
is "$(cat "$live/b" "$live/flag")" 5Y "  writes each value"
fails "--set with a bad value" modrig params "$modules/m.ko" --set b=6 --set flag=maybe
contains "$err" "(bool) cannot be 'maybe'" "  names the type"
chmod a-w "$live/flag"
fails "--set of a read-only parameter" modrig params "$modules/m.ko" --set b=6 --set flag=n
contains "$err" "cannot be changed at run time" "  says so"
is "$(cat "$live/b")" 5 "  neither changes anything"
done_testing
