#!/bin/sh
# The initramfs of doc/embedded.md on x86-64 and on ARM: BusyBox's shell and mount, the static
# program and a bundle. Coldplug has to find the virtio disk that holds the root.
# packages: e2fsprogs
# seconds: 100
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

stage_tools
must mkdir "$scratch/disk"
echo 'the root is mounted' >"$scratch/disk/greeting"
must mke2fs -q -t ext4 -d "$scratch/disk" "$scratch/disk.img" 8M >/dev/null

# boot KERNEL PROGRAM TRANSPORT
boot() {
	guest_new "$1"
	must rm -r "$guest_root"
	must mkdir -p "$guest_root/bin" "$guest_root/dev" "$guest_root/root" "$guest_root/sbin" \
		"$guest_root/sys"
	guest_add_shell
	must ln -s busybox "$guest_root/bin/mount"
	must cp "$2" "$guest_root/bin/modrig"
	succeeds "$1: the bundle is made" "$modrig_bin/modrig" bundle \
		--root "$(lab path "indexed-$1")" -o "$guest_root" "$3" virtio_blk fs-ext4 dummy
	cat >"$guest_root/init" <<-'END'
		#!/bin/sh
		export PATH=/bin:/sbin
		modrig install-links /sbin
		mount -t sysfs sysfs /sys
		mount -t devtmpfs devtmpfs /dev
		[ -b /dev/vda ] || echo 'no disk yet'
		modrig coldplug
		echo "coldplug gave $?"
		mount -t ext4 -o ro /dev/vda /root && read -r line </root/greeting && echo "$line"
		[ -d /sys/module/dummy ] || echo 'nothing else was loaded'
		busybox stty sane
		busybox poweroff -f
	END
	chmod +x "$guest_root/init"
	guest_add_disk "$scratch/disk.img"
	console=$(guest_qemu "$(guest_pack)")
	contains "$console" 'no disk yet' "$1: the kernel alone does not see the disk"
	contains "$console" 'coldplug gave 0' "$1: coldplug succeeds"
	contains "$console" 'the root is mounted' "$1: the kernel's request for ext4 is served"
	contains "$console" 'nothing else was loaded' "$1: a module without a device stays out"
	lacks "$console" 'modrig:' "$1: there are no complaints"
}

program=$("$top/scripts/static") || bail_out "cannot build the static program"
boot amd64-6.1 "$program" virtio_pci
program=$("$top/scripts/static" --armhf) || bail_out "cannot build the static program for ARM"
boot armhf "$program" virtio_mmio
done_testing
