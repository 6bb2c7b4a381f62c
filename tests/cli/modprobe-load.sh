#!/bin/sh
# modprobe: loading, its flags, and how the kernel's answers are taken.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

built_in inside inside-alias
make_tree <<-EOF
	kernel/base.ko parmtype=n:int
	kernel/middle.ko needs:base
	kernel/top-most.ko needs:middle alias=top-alias parmtype=n:int parmtype=m:int
	kernel/first.ko alias=device:*
	kernel/second.ko alias=device:v1*
	kernel/foreign.ko "vermagic=5.4.0 SMP "
EOF
stack='base middle top_most'

for name in top_most top-most top-alias top_most.ko top-most.ko.xz symbol:top_most_api; do
	reboot
	run probe "$name"
	loaded_are "$stack" "$name loads the stack from the bottom"
done
forget_calls
silently 0 "a loaded module" probe top_most
silently 0 "a built-in" probe inside
silently 0 "a built-in's alias" probe inside-alias
calls_are '' "need no call"
refuses "modprobe: ERROR: could not insert 'top_most': Module already in kernel" "--first-time" \
	probe --first-time top_most
refuses 'Module already in kernel' "--first-time and a built-in" probe --first-time inside
must rmmod top_most
silently 0 "--first-time minds no loaded dependency" probe --first-time top_most

reboot
configure 'options top_most n=1' 'options base n=2' 'options top-alias m=3'
echo 'quiet top-most.n=4 base.n=5' >"$kernel/proc/cmdline"
run probe top-alias n=6
calls_are 'finit base 0 n=2 n=5; finit middle 0; finit top_most 0 n=1 m=3 n=4 n=6' \
	"options, then the kernel command line, then arguments"
configure
reboot
run probe base "$(printf 'n=1\r')"
calls_are 'finit base 0 n=1' "a last argument from a CRLF line"

reboot
silently 0 "-n" probe -n top_most
prints 'insmod kernel/base.ko ' "--show -v" probe --show -v base
calls_are '' "a dry run loads nothing"
must probe base
prints 'insmod kernel/middle.ko 
insmod kernel/top-most.ko n=1' "-v leaves out what is loaded" probe -v top_most n=1

reboot
refuses "modprobe: FATAL: Module absent not found in directory $modules" "an unknown name" probe absent
silently 1 "-q keeps the status" probe -q absent
silently 1 "-s keeps the status" probe -s absent
contains "$(cat "$kernel/syslog")" '<2>FATAL: Module absent not found' "and sends the message to syslog"
refuses 'missing parameters' "no operand" probe
refuses 'no-such-flag' "an unknown flag" probe base --no-such-flag
refuses 'requires an argument' "a flag without its value" probe base -S
for value in x -1 '' 1x 99999999999999999999; do
	refuses '-w needs a number' "-w '$value'" probe -w "$value" base
done
refuses '-j needs a number' "-j past its limit" probe -j 1000 base
refuses 'modprobe: WARNING: Module absent not found' "-a fails for one miss" probe -a first absent base
loaded_are 'first base' "but loads the rest"
silently 0 "flags that do nothing" probe -k -L -x base

for row in -f:3 --force-vermagic:2 --force-modversion:1; do
	reboot
	run probe "${row%:*}" middle
	calls_are "finit base ${row#*:}; finit middle ${row#*:}" "${row%:*}"
done
refuses "could not insert 'foreign': Exec format error" "another kernel's module" probe foreign

reboot
echo ENODEV >"$kernel/script/middle.load"
refuses "could not insert 'top_most': No such device" "a dependency fails" probe top_most
contains "$err" middle "and is named"
calls_are 'finit base 0; finit middle 0' "the rest is not tried, and nothing is undone"
fails "two requests with that dependency" probe -a top_most middle
calls_are 'finit middle 0' "try it once"
echo EEXIST >"$kernel/script/middle.load"
refuses 'File exists' "EEXIST from an init function is not 'loaded already'" probe middle
forget_calls
echo ENOSYS >"$kernel/script/middle.load"
refuses 'not implemented' "ENOSYS from an init function" probe middle
calls_are 'finit middle 0' "does not make it run again"
echo ENOENT >"$kernel/script/middle.load"
refuses 'Unknown symbol in module, or unknown parameter (see dmesg)' "ENOENT" probe middle

reboot
silently 0 "an alias with two providers" probe device:v12
loaded_are 'first second' "loads both, in module order"
for failing in first second; do
	reboot
	echo ENODEV >"$kernel/script/$failing.load"
	succeeds "it succeeds if only $failing fails" probe device:v12
done
reboot
echo ENODEV | tee "$kernel/script/first.load" >"$kernel/script/second.load"
fails "and fails if both do" probe device:v12

reboot
configure 'blacklist first' 'blacklist base'
silently 0 "a blacklisted provider" probe device:v12
silently 0 "-b and a blacklisted name" probe -b first
silently 0 "-b in MODPROBE_OPTIONS" env MODPROBE_OPTIONS="-qb -d '$root' -C \"$conf\"" modprobe first
loaded_are second "are passed over"
run probe -b middle
run probe first
loaded_are 'second base middle first' "but a dependency and a plain name load"
reboot
configure
echo 'modprobe.blacklist=top-most,first' >"$kernel/proc/cmdline"
run probe -a top-alias device:v1
loaded_are second "modprobe.blacklist="

reboot
configure 'alias base first' 'alias wild* second' 'alias chained top-alias' 'alias foo off'
run probe -a base wildcard
loaded_are 'first second' "a configured alias hides a module, and may be a pattern"
refuses "test.conf:4: the alias 'foo' names 'off'" "an alias of nothing" probe foo
refuses "names 'top_alias'" "an alias's target is not resolved again" probe chained
configure

reboot
cp "$modules/kernel/middle.ko" .
silently 0 "a path" probe ./middle.ko
loaded_are 'base middle' "loads with the dependencies of its name"
refuses 'not found' "a path to nothing" probe ./absent.ko

reboot
: >"$kernel/no-proc"
: >"$kernel/no-sys"
silently 0 "without /proc and /sys" probe middle
silently 0 "EEXIST means loaded" probe top_most
loaded_are "$stack" "and the stack is whole"
refuses 'Module already in kernel' "which --first-time refuses" probe --first-time base

# While base is in its init function, other loaders start, and note its state when they end.
cat >init <<-EOF
	for i in 1 2 3 4; do
		(modprobe -d "$root" -C "$conf" base
		echo \$? "\$(cat "$kernel/sys/module/base/initstate")" >>"$scratch/states") &
	done
	until [ "\$(wc -l <"$kernel/calls")" -eq 5 ] || [ -e "$scratch/states" ]; do sleep 0.05; done
EOF
for kind in current no-waiting; do
	reboot
	rm -f states
	: >"$kernel/$kind"
	cp init "$kernel/script/base.init"
	# The pipe stays open until they have all ended.
	probe base | cat
	is "$(uniq -c states | tr -s ' ')" ' 4 0 live' "$kind kernel: other loaders wait until it is live"
done

done_testing
