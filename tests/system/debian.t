#!/bin/sh
# A Debian system with our package in kmod's place installs a kernel, builds images and boots them.
# packages: build-essential debhelper lintian musl-dev mmdebstrap e2fsprogs cpio qemu-system-x86
# seconds: 400
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"
. "$top/tests/guest/guest.sh"
. "$top/tests/system/packages.sh"

# inside COMMAND...: run in the lab's root, with every change going to $changes. The mounts end
# with the command, and nothing in there is able to load a module into this machine.
inside() {
	# shellcheck disable=SC2016 # expanded by the inner shell
	unshare --mount --pid --fork sh -ec '
		mount -t overlay -o "lowerdir=$1/root,upperdir=$2/changes,workdir=$2/work" root "$2/root"
		mount -t proc proc "$2/root/proc"
		mount --bind -o ro "$1" "$2/root/mnt"
		root=$2/root
		shift 2
		exec setpriv --bounding-set -sys_module chroot "$root" env -i LC_ALL=C \
			PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"' \
		inside "$debian" "$scratch" "$@" </dev/null
}

# The time since boot, and the processor time of this shell's finished children, in seconds.
clocks() {
	echo "$(cut -d ' ' -f 1 /proc/uptime) $(awk -v hz="$(getconf CLK_TCK)" '{ print ($16 + $17) / hz }' /proc/$$/stat)"
}

# timed DESCRIPTION COMMAND...
timed() {
	before=$(clocks)
	logged "$@"
	diag "$1: $(echo "$before $(clocks) $(cat /proc/loadavg)" |
		awk '{ printf "%.1f s, %.1f s of processor time, load average %s", $3 - $1, $4 - $2, $5 }')"
}

# build_images TOOLS: with light compression, which would otherwise be most of what is timed.
build_images() {
	timed "mkinitramfs under $1" inside mkinitramfs -c zstd -l 1 -o "/srv/mkinitramfs-$1" "$release"
	timed "dracut under $1" inside dracut --no-hostonly --compress 'zstd -1 -q' "/srv/dracut-$1" "$release"
	for builder in mkinitramfs dracut; do
		inside lsinitramfs "/srv/$builder-$1" >"$scratch/$builder-$1.files"
		grep '\.ko$' "$scratch/$builder-$1.files" | sort >"$scratch/$builder-$1.modules"
	done
}

compare_images() {
	count=$(wc -l <"$scratch/$1-kmod.modules")
	succeeds "$1 takes $count modules under kmod" test "$count" -gt 300
	is "$(comm -23 "$scratch/$1-kmod.modules" "$scratch/$1-modrig.modules")" '' "and all of them under modrig"
	diag "it also takes:" "$(comm -13 "$scratch/$1-kmod.modules" "$scratch/$1-modrig.modules" | sed 's|.*/||' | xargs)"
	contains "$(cat "$scratch/$1-modrig.files")" libmodrig.so.0 "$1 takes our library"
	is "$(grep -o 'libkmod\.so\.2\..*' "$scratch/$1-modrig.files")" "$our_libkmod" "and only our libkmod"
}

install_beside_kmod() {
	must cp "$packages"/*.deb "$changes/srv"
	logged "the command, the library and the static program install" inside sh -c \
		'dpkg -i /srv/libmodrig0_* /srv/modrig_* /srv/modrig-static_*'
	run inside modprobe --version
	lacks "$out" modrig "and leave kmod in place"
}

replace_kmod() {
	logged "modrig-kmod installs" inside sh -c 'apt-get install -y /srv/modrig-kmod_*'
	# shellcheck disable=SC2016 # dpkg's own placeholder
	run inside dpkg-query -W -f '${db:Status-Abbrev}' kmod udev systemd initramfs-tools dracut-core dkms
	is "$out" 'ii ii ii rc ii ii ' "kmod is removed, and nothing that needs it"
	logged "every dependency is met" inside apt-get check
	run inside dpkg --verify modrig-kmod
	is "$out" '' "and no file was lost with kmod"
	run inside modprobe --version
	contains "$out" modrig "modprobe is ours"
	our_libkmod=$(dpkg-deb -c "$packages"/modrig-kmod_*.deb | grep ^- | grep -o 'libkmod\.so\.2\..*')
}

purge_kmod() {
	# shellcheck disable=SC2016 # sed's last line
	logged "the list of modules is edited" inside sed -i '$a loop' /etc/modules
	logged "what is left of kmod is purged" inside apt-get purge -y kmod
	run inside tail -n 1 /etc/modules-load.d/modules.conf
	is "$out" loop "and systemd still finds the list"
}

restore_kmod() {
	logged "kmod installs again" inside sh -c 'apt-get install -y /mnt/kmod_*.deb /mnt/libkmod2_*.deb'
	run inside dpkg --verify kmod libkmod2
	is "$status $out" '0 ' "with all its files"
	run inside sh -c 'modprobe --version && udevadm --version && ldconfig -p'
	status_is 0 "and udev runs"
	lacks "$(echo "$out" | grep -v libmodrig)" modrig "without ours"
}

install_with_dkms() {
	source=$changes/usr/src/demo-1
	must mkdir -p "$source"
	must cp "$top"/tests/guest/modules/classic/* "$source"
	printf '%s\n' PACKAGE_NAME=demo PACKAGE_VERSION=1 BUILT_MODULE_NAME=demo \
		DEST_MODULE_LOCATION=/updates/dkms >"$source/dkms.conf"
	logged "DKMS installs a module" inside dkms install demo/1 -k "$release"
	run inside modprobe -S "$release" -D demo
	contains "$out" "/lib/modules/$release/updates/dkms/demo.ko" "which modprobe finds"
}

# A root file system that only modules can reach, holding the test and the module from DKMS.
make_disk() {
	LD_LIBRARY_PATH=$(echo "$changes"/usr/lib/*-linux-*) guest_add_program "$changes/usr/sbin/modprobe"
	must cp -R "$changes/usr/lib/modules/$release"/modules.* \
		"$changes/usr/lib/modules/$release/updates" "$guest_modules"
	must cp "$top/tests/system/debian.guest.sh" "$guest_root/test/main.sh"
	echo ID=test >"$guest_root/etc/os-release"
	quietly mke2fs -t ext4 -d "$guest_root" "$scratch/disk" 64M
	guest_add_disk "$scratch/disk"
}

boot_image() {
	diag "booting $1"
	guest_log=$scratch/console
	guest_timeout=900 guest_memory=1024 guest_append='root=/dev/vda rw init=/init quiet'
	guest_qemu "$changes$1" >"$guest_log"
	guest_relay
}

make_tarball
make_packages
logged "lintian" lintian --fail-on error,warning "$packages"/*.changes

if [ "$(id -u)" -ne 0 ]; then
	skip "a Debian root" "only root can make one"
	done_testing
fi
debian=$(lab path debian-root) || bail_out "cannot make a Debian root"
release=$(cat "$debian/release")
changes=$scratch/changes
guest_new amd64-6.1
[ "$release" = "$guest_release" ] || bail_out "$MODRIG_LAB has two versions of the kernel; remove it"
must mkdir -p "$changes/srv" "$scratch/work" "$scratch/root"

install_beside_kmod
logged "the kernel installs under kmod" inside env INITRD=No dpkg -i /mnt/kernel.deb
build_images kmod
logged "and is purged" inside dpkg --purge "linux-image-$release"

replace_kmod
logged "the kernel installs under modrig" inside dpkg -i /mnt/kernel.deb
build_images modrig
compare_images mkinitramfs
compare_images dracut
install_with_dkms

make_disk
boot_image "/boot/initrd.img-$release"
boot_image /srv/dracut-modrig
purge_kmod
restore_kmod
done_testing
