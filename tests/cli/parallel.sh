#!/bin/sh
# modprobe -j. Init functions wait for each other, so nothing here depends on timing.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	kernel/base.ko
	kernel/middle.ko needs:base
	kernel/top.ko needs:middle
	kernel/side.ko needs:base
	kernel/one.ko
	kernel/two.ko
	kernel/three.ko
	kernel/best.ko alias=card
	kernel/worse.ko alias=card
EOF

# waits_for MODULE OTHER: MODULE's init fails unless OTHER starts to load meanwhile.
waits_for() {
	cat >"$kernel/script/$1.init" <<-EOF
		for try in \$(seq 600); do
			grep -qx $2 '$kernel/loaded' && exit
			sleep 0.05
		done
		echo EIO >'$kernel/script/$1.load'
	EOF
}

# lingers MODULE: gives anything that does not wait for MODULE the time to show it.
lingers() {
	echo "sleep 0.2; cp '$kernel/loaded' '$kernel/seen-by-$1'" >"$kernel/script/$1.init"
}

# was_alone MODULE 'NAME...' DESCRIPTION: what had started when MODULE's init ended.
was_alone() {
	is "$(xargs <"$kernel/seen-by-$1")" "$2" "$3"
}

has_loaded() {
	is "$(sort "$kernel/loaded" | xargs)" "$1" "$2"
}

succeeds "without -j" probe -a two top one
loaded_are 'two base middle top one' "the order is the one given"

reboot
waits_for one two
waits_for two one
succeeds "independent modules initialise at the same time" probe -a -j 2 one two

reboot
lingers base
succeeds "a stack" probe -a -j 4 top side top
was_alone base base "nothing starts before its dependency is live"
is "$(cut -d ' ' -f 2 "$kernel/calls" | sort | xargs)" 'base middle side top' "each is tried once"

reboot
waits_for one base
waits_for two base
succeeds "the longest chain starts first, though it was named last" probe -a -j 2 one two top

reboot
lingers best
succeeds "an alias" probe -a -j 4 card
was_alone best best "its providers keep their priority"
has_loaded 'best worse' "and all are loaded"

reboot
configure 'softdep two pre: one post: top'
lingers one
lingers two
succeeds "softdeps" probe -j 4 two
was_alone one one "a module waits for its pre softdep"
was_alone two 'one two' "a post softdep and its dependencies wait for the module"

reboot
echo ENODEV >"$kernel/script/two.load"
fails "a module with softdeps fails" probe -j 4 two
has_loaded one "its post softdep stays out"
fails "but if that is also asked for" probe -a -j 4 two top
has_loaded 'base middle one top' "it is loaded"

reboot
echo ENODEV >"$kernel/script/one.load"
succeeds "a softdep may fail" probe -j 4 two
is "$err" '' "in silence"

reboot
configure 'softdep one pre: two post: three' 'softdep two pre: three' 'softdep three pre: one' \
	'softdep base pre: top'
succeeds "loops of softdeps end" probe -a -j 3 one two three side top
has_loaded 'base middle one side three top two' "with everything loaded"

reboot
configure
echo EIO >"$kernel/script/middle.load"
fails "a dependency fails" probe -a -j 4 top side one top nothing
has_loaded 'base one side' "only what needs it stays out"
is "$(grep -c 'finit middle' "$kernel/calls")" 1 "it is tried once"
is "$(grep -c "could not insert 'top'" "$err_file")" 1 "it is told once"
is "$(grep -c 'nothing not found' "$err_file")" 1 "and so is an unknown name"

reboot
configure 'mask base'
fails "a mask" probe -a -j 4 top one
has_loaded one "stops only its own stack"
is "$(grep -c 'is masked' "$err_file")" 1 "and is told once"

reboot
configure "install one modprobe -d $root -C $conf -a -j 2 top two && modprobe -d $root -C $conf -i one"
succeeds "an install command may load what is queued" probe -a -j 2 one two top
has_loaded 'base middle one top two' "everything is loaded"

reboot
configure
succeeds "a dry run" probe -nv -a -j 4 one top
is "$(sed 's|.*/||' "$out_file" | xargs)" 'one.ko base.ko middle.ko top.ko' "prints the given order"
calls_are '' "and loads nothing"
done_testing
