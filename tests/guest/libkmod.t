#!/bin/sh
# Our libkmod loads modules as kmod 34's does, and Debian's own udev, systemd and lspci run on it.
# packages: cpio qemu-system-x86 libelf1
# seconds: 30
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"
. "$top/tests/peer/libkmod/build.sh"

# The programs, their libraries, and ours as the only libkmod outside /kmod34.
add_clients() {
	clients=$(lab path libkmod-clients) || bail_out "cannot fetch udev, systemd and lspci"
	libraries=$clients/usr/lib/x86_64-linux-gnu
	LD_LIBRARY_PATH=$our_libkmod:$modrig_lib:$libraries:$libraries/systemd
	guest_add_program "$clients/bin/udevadm"
	guest_add_program "$clients/lib/systemd/systemd-modules-load"
	guest_add_program "$clients/usr/bin/lspci"
	guest_add_program "$tour"
	LD_LIBRARY_PATH=$modrig_lib
	must ln -s udevadm "$guest_root/bin/systemd-udevd"
	guest_add_file "$clients/lib/udev/rules.d/80-drivers.rules" /lib/udev/rules.d/80-drivers.rules
	same_file "$guest_root/lib/libkmod.so.2" "$our_libkmod/libkmod.so.2" "the guest has our libkmod"
}

add_kmod34() {
	for library in ld-linux-x86-64.so.2 libc.so.6 libcrypto.so.3 libkmod.so.2; do
		guest_add_file "$kmod34/lib/$library" "/kmod34/lib/$library"
	done
	guest_add_file "$kmod34/run" /kmod34/run
}

build_tour
guest_new amd64-6.1
guest_add_tools
add_clients
add_kmod34
guest_add_modules vfat msdos dummy loop e1000 virtio_pci virtio_rng pcspkr evdev
guest_add_test_modules classic
must sed -z '/^vermagic=/s/SMP/smp/' "$guest_modules/extra/empty.ko" >"$guest_root/empty.ko"
guest_boot "$top/tests/guest/libkmod.guest.sh" -device e1000,romfile= -device virtio-rng-pci
done_testing
