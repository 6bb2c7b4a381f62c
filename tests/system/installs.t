#!/bin/sh
# Installed from the tarball, from a clone and from the packages, the tools work in a guest.
# packages: build-essential debhelper musl-dev git xz-utils cpio qemu-system-x86
# seconds: 200
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"
. "$top/tests/guest/guest.sh"
. "$top/tests/system/packages.sh"

# install_from NAME: as README says, under /opt/NAME; the sources are then deleted.
install_from() {
	must cd "$scratch/$1"
	logged "$1: configures" ./configure --prefix="/opt/$1" &&
		logged "$1: builds" make &&
		logged "$1: installs" make install DESTDIR="$guest_root"
	must cd "$top"
	rm -rf "${scratch:?}/$1"
}

# In a private /usr/local and /etc, so that nothing is installed on this machine.
if [ "$(id -u)" -eq 0 ]; then
	must mkdir "$scratch/etc" "$scratch/work"
	# shellcheck disable=SC2016 # expanded by the inner shell
	run unshare --mount sh -ec 'mount -t tmpfs local /usr/local
		mount -t overlay -o "lowerdir=/etc,upperdir=$1/etc,workdir=$1/work" etc /etc
		make -C "$2" install >&2
		/usr/local/sbin/modprobe --version' install "$scratch" "${MODRIG_BUILD:?}"
	contains "$out" 'compatible: modrig' "after a plain make install, the tools start"
else
	skip "a plain make install" "only root can make the mounts"
fi

guest_new amd64-6.12
guest_add_modules vfat
make_tarball
make_packages

must mkdir "$scratch/tarball"
must tar -xf "$tarball" -C "$scratch/tarball" --strip-components=1
install_from tarball

must git clone -q "file://$top" "$scratch/clone"
logged "clone: autoreconf" autoreconf -i "$scratch/clone"
install_from clone

for package in libmodrig0 modrig modrig-kmod modrig-static; do
	must dpkg-deb -x "$packages/$package"_*.deb "$scratch/deb"
done
must cp -a "$scratch"/deb/sbin/* "$scratch"/deb/usr/bin/* "$guest_root/bin"
must cp -a "$scratch"/deb/usr/lib/* "$guest_root/lib"
must mkdir "$guest_root/opt/static"
for tool in depmod modprobe; do
	must ln -s /bin/modrig-static "$guest_root/opt/static/$tool"
done

# Only the system's libraries are added: each installation must find its own libmodrig.
LD_LIBRARY_PATH=$(echo "$scratch"/deb/usr/lib/*-linux-*) guest_add_program "$scratch/deb/sbin/depmod"
must rm "$guest_root/lib/libmodrig.so.0"
guest_boot "$top/tests/system/installs.guest.sh"
done_testing
