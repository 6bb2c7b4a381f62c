#!/bin/sh
# Runs the text of doc/embedded.md on x86-64 and on ARM: its initramfs has to find the virtio disk
# and switch to the root there, in which its mdev lines have to serve a device that comes later.
# packages: e2fsprogs
# seconds: 100
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

# example HEADING N: the Nth block of code below that heading.
example() {
	awk -v heading="## $1" -v wanted="$2" '
		/^## / { below = $0 == heading }
		below && /^```/ { fences++; next }
		below && fences == 2 * wanted - 1' "$top/doc/embedded.md"
}

# make_initramfs TRANSPORT: the recipe changes only where this machine is not the one that boots.
# The bundle gains dummy, for which there is no device.
make_initramfs() {
	example 'A minimal initramfs' 1 | sed \
		-e "s|^cp /bin/busybox build/static/modrig|cp '$guest_root/bin/busybox' '$program'|" \
		-e "s|^build/static/modrig bundle|'$native' bundle --root '$tree'|" \
		-e "s|virtio_pci|$1 dummy|" >"$work/recipe"
	succeeds "$guest_kernel: the recipe runs" env -C "$work" version="$guest_release" sh -e recipe
}

make_root() {
	must cp "$program" "$guest_root/bin/modrig"
	must "$native" bundle --root "$tree" -o "$guest_root" virtio_rng loop
	example mdev 1 >"$guest_root/etc/mdev.conf"
	example mdev 2 >"$guest_root/test/start-mdev"
	echo 'loop max_part=3' >"$guest_root/etc/modules"
	must cp "$top/tests/guest/initramfs.guest.sh" "$guest_root/test/main.sh"
	printf '%s\n' '#!/bin/sh' '/bin/busybox mount -o remount,rw /dev/vda / && exec /init' \
		>"$guest_root/sbin/init"
	must chmod +x "$guest_root/sbin/init"
	quietly mke2fs -t ext4 -d "$guest_root" "$work/disk" 16M
	guest_add_disk "$work/disk"
}

# boot KERNEL TRANSPORT LATE-DEVICE
boot() {
	guest_new "$1"
	tree=$(lab path "indexed-$1") || bail_out "cannot index $1"
	work=$scratch/$1
	must mkdir "$work"
	make_initramfs "$2"
	make_root
	guest_append=virtio_blk.queue_depth=7
	guest_log=$work/console
	guest_qemu "$work/initramfs.cpio" -device "$3" >"$guest_log"
	guest_relay
	lacks "$(cat "$guest_log")" 'modrig:' "$1: there are no complaints"
}

native=$("$top/scripts/static") || bail_out "cannot build the static program"
program=$native
boot amd64-6.1 virtio_pci virtio-rng-pci
program=$("$top/scripts/static" --armhf) || bail_out "cannot build the static program for ARM"
boot armhf virtio_mmio virtio-rng-device
done_testing
