# shellcheck shell=sh
# The guest's half of bench/guest-load.
# shellcheck disable=SC2046,SC2086 # lists of names

# The kernel's own requests would add work that depends on the order.
echo >/proc/sys/kernel/modprobe

# Milliseconds, in steps of ten.
read_clock() {
	read -r now _ </proc/uptime
	now=$((${now%.*} * 1000 + 1${now#*.} * 10 - 1000))
}

# A module's last reference may be dropped a moment after its user has gone.
unload_all() {
	/opt/modrig/rmmod $(cut -d ' ' -f 1 /proc/modules) 2>/dev/null
	[ -z "$(loaded_modules)" ]
}

# turn WORK SIDE
turn() {
	names=$(cat "$1")
	case $2 in
	parallel) command='/opt/modrig/modprobe -j 16' ;;
	*) command=/opt/$2/modprobe ;;
	esac
	read_clock
	started=$now
	$command -a $names || bail_out "$2 failed"
	read_clock
	elapsed=$((now - started))
	: "${expected:=$(loaded_modules)}"
	[ "$(loaded_modules)" = "$expected" ] || bail_out "$2 loaded other modules"
	wait_until unload_all || bail_out "cannot unload $(loaded_modules)"
}

for work in real sleeping; do
	expected=
	# The first load of a module also pays for the emulator's translation of kernel code.
	turn $work kmod30
	echo "count $work $(echo "$expected" | wc -w)"
	set -- kmod30 busybox modrig parallel
	for _ in $(seq "$(cat rounds)"); do
		for side; do
			turn $work "$side"
			echo "time $work $side $elapsed"
		done
		set -- "$2" "$3" "$4" "$1"
	done
done
echo finished
