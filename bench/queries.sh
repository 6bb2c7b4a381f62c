# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# The jobs on many names or files that are timed on more than one tree, after use_tree.

race_many_aliases() {
	aliases=$(device_aliases 2000)
	set -f
	# shellcheck disable=SC2086 # a list of aliases
	{
		peers modprobe -d "$root" -S "$release" -aqD $aliases
		ours modprobe -d "$root" -S "$release" -aqD $aliases
	}
	set +f
	race "modprobe -aD, 2000 device aliases$1" output_once
}

race_firmware() {
	files=$(module_files)
	# shellcheck disable=SC2086 # a list of paths
	{
		peers modinfo -F firmware $files
		ours modinfo -F firmware $files
	}
	race "modinfo -F firmware, $(module_files | wc -l) files$1" output
}

race_one_modinfo() {
	peers modinfo -b "$root" -k "$release" ext4
	ours modinfo -b "$root" -k "$release" ext4
	side floor "$build/bench/floor"
	race "one modinfo$1" output
}

# BusyBox can only be pointed at a tree by chroot.
busybox_modprobe() {
	mkdir -p "$work/jail/lib/modules/$(uname -r)"
	cp "$busybox/busybox" "$work/jail/modprobe"
	cp "$modules"/modules.* "$work/jail/lib/modules/$(uname -r)"
	side busybox CHROOT="$work/jail" /modprobe "$@"
}

except_busybox() {
	[ "$1" = busybox ] || output_once "$1"
}

race_one_modprobe() {
	peers modprobe -d "$root" -S "$release" -D ext4
	ours modprobe -d "$root" -S "$release" -D ext4
	busybox_modprobe -D ext4
	side floor "$build/bench/floor"
	race "one modprobe -D, a hit$1" except_busybox

	miss=pci:v0000ABCDd00001234sv00000000sd00000000bcFFsc00i00
	peers modprobe -d "$root" -S "$release" -qD -- "$miss"
	ours modprobe -d "$root" -S "$release" -qD -- "$miss"
	busybox_modprobe -qD -- "$miss"
	side floor "$build/bench/floor"
	expected_status=1
	race "one modprobe, a miss$1" except_busybox
}
