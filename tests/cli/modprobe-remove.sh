#!/bin/sh
# modprobe -r.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

built_in inside
make_tree <<-EOF
	kernel/a.ko alias=pair
	kernel/b.ko needs:a alias=pair
	kernel/c.ko needs:b
	kernel/d.ko needs:c alias=d-alias
	kernel/side.ko needs:a
	kernel/own.ko
	kernel/wide.ko needs:a,own "softdep=pre: early"
	kernel/early.ko
	kernel/late.ko
	kernel/soft.ko "softdep=pre: early post: late"
EOF

# running MODULE...: a fresh kernel with these loaded.
running() {
	reboot
	must probe -a "$@"
	forget_calls
}

running d
prints 'rmmod d
rmmod c
rmmod b
rmmod a' "-n -v shows the whole stack going" probe -r d -n -v
calls_are '' "and removes nothing"
silently 0 "by an alias" probe --remove d-alias
loaded_are '' "a deep stack is freed"
silently 0 "a module that is not loaded" probe -r d
refuses 'FATAL: Module d is not in kernel.' "unless --first-time" probe -r --first-time d
refuses 'FATAL: Module inside is builtin.' "a built-in" probe -r inside
refuses 'FATAL: Module absent not found.' "an unknown name" probe -r absent

running d side
run probe -r d
loaded_are 'a side' "a dependency that another uses stays"
for names in 'a b c d' 'd c b a' 'b d' 'a d' 'c a d b' 'd d'; do
	running d
	# shellcheck disable=SC2086 # a list
	silently 0 "-r $names" probe -r $names
	loaded_are '' "-r $names frees all"
done
running b
silently 0 "an alias of two modules, one of which holds the other" probe -r pair
loaded_are '' "frees both"

running d side
refuses 'FATAL: Module b is in use.' "a held module" probe -r b
calls_are '' "is not tried"
silently 0 "--remove-holders" probe -r --remove-holders b
loaded_are 'a side' "takes the holders first"
silently 0 "--remove-dependencies, its old name" probe -r --remove-dependencies a
loaded_are '' "does too"
silently 0 "--remove-holders without -r" probe --remove-holders b
loaded_are 'a b' "loads, as it may come from MODPROBE_OPTIONS"

running wide d
silently 0 "--remove-holders of a holder with needs of its own" probe -r --remove-holders a
loaded_are '' "frees those too"
running side
must probe -i wide
echo 1 >"$kernel/sys/module/wide/refcnt"
refuses 'Module wide is in use.' "a holder that is itself in use" probe -r --remove-holders own

running early late
fails "a failure" probe -r absent early
loaded_are 'early late' "stops the list"
fails "with -a" probe -ra absent early
silently 1 "or with -q" probe -rq absent late
loaded_are '' "it does not"

running b
echo EBUSY >"$kernel/script/b.unload"
refuses 'could not remove module b' "the kernel's refusal" probe -r b
calls_are 'delete b nonblock' "leaves the dependencies alone"
running b
echo EBUSY >"$kernel/script/a.unload"
silently 0 "a dependency that will not go is no failure" probe -r b

running a
echo 1 >"$kernel/sys/module/a/refcnt"
refuses 'Module a is in use.' "a module with a reference" probe -r a
refuses 'could not remove module a' "-w gives up" probe -r -w 20 a
refuses 'could not remove module a' "and takes hexadecimal, as kmod's does" probe -r -w 0x10 a
forget_calls
(
	until [ -s "$kernel/calls" ]; do sleep 0.02; done
	echo 0 >"$kernel/sys/module/a/refcnt"
) &
silently 0 "--wait goes on until it is free" probe -r --wait=60000 a
wait
loaded_are '' "and then removes it"

running soft
prints 'rmmod late
rmmod soft
rmmod early' "softdeps go in reverse" probe -rv soft
for busy in early late; do
	running soft
	echo 1 >"$kernel/sys/module/$busy/refcnt"
	silently 0 "with the softdep $busy in use" probe -r soft
	loaded_are $busy "only that stays"
done
running soft
run probe -ri soft
loaded_are 'early late' "-i leaves the softdeps"
running soft
echo 1 >"$kernel/sys/module/soft/refcnt"
fails "a module in use" probe -r soft
loaded_are 'early soft' "keeps its pre softdeps; the post ones went first, as they might have been its users"

running soft
echo 1 >"$kernel/sys/module/soft/refcnt"
configure "remove late rmmod late; echo 0 >$kernel/sys/module/soft/refcnt"
silently 0 "-r of a module, then of one that uses it without importing from it" probe -r soft late
loaded_are '' "frees both"

running b
# shellcheck disable=SC2016 # for the command's shell
configure 'remove b echo ran $MODPROBE_MODULE' 'remove virtual exit 2' 'remove c rmmod c' 'blacklist d'
prints 'ran b' "a remove command" probe -r b
loaded_are 'a b' "runs in place of the removal"
refuses 'exited with status 2' "its failure counts" probe -r virtual
silently 0 "--ignore-remove" probe -r --ignore-remove b
loaded_are '' "removes the module itself"
running d
prints 'rmmod d
remove rmmod c
rmmod b
rmmod a' "a holder's command is used" probe -rvi --remove-holders b
running d
run probe -rb d-alias
loaded_are '' "the blacklist does not matter"

configure
running c side
: >"$kernel/no-sys"
silently 0 "without /sys" probe -r c
loaded_are 'a side' "/proc tells what is unused"
running c side
: >"$kernel/no-sys"
: >"$kernel/no-proc"
silently 0 "without /proc too" probe -r c
loaded_are 'a side' "the kernel judges"
silently 0 "and a module that is not loaded is still no failure" probe -r c

done_testing
