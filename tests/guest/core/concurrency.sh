# shellcheck shell=sh disable=SC2154 # the variables come from lib.sh and inside.sh
# Fifty modprobes of one module, as many as the kernel itself starts at once.

# Records modprobe's status and the module's state at the moment it returned.
probe_and_record() {
	modprobe gated
	result=$?
	read -r state </sys/module/gated/initstate
	echo "$result $state" >>/tmp/results
}

# Each of the fifty has either returned or is asleep, waiting for the module.
all_have_settled() {
	asleep=$(cat /proc/[0-9]*/stat 2>/dev/null | grep -c '(modprobe) [SD]')
	[ $((asleep + $(wc -l </tmp/results))) -ge 50 ]
}

: >/tmp/results
for _ in $(seq 25); do
	probe_and_record &
done
succeeds "the module reaches its init function" wait_until test -e /sys/module/gated/parameters/open
# These find it in sysfs already, in the state "coming".
for _ in $(seq 25); do
	probe_and_record &
done
succeeds "50 modprobes are under way" wait_until all_have_settled
is "$(cat /sys/module/gated/initstate)" coming "the module is still initialising"
is "$(cat /tmp/results)" "" "none has returned yet"

echo 1 >/sys/module/gated/parameters/open
wait
is "$(sort /tmp/results | uniq -c | xargs)" "50 0 live" "each exits 0 once the module is live"
rmmod gated
