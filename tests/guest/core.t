#!/bin/sh
# The tools load and remove real modules, on a kernel that decodes nothing and one that decodes xz.
# packages: cpio qemu-system-x86 libelf-dev xz-utils zstd clang
# seconds: 90
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

# Copies of one module in every format, in /formats.
add_formats() {
	must mkdir "$guest_root/formats"
	must cd "$guest_root/formats"
	must cp "$guest_modules/extra/demo.ko" plain.ko
	must gzip -c plain.ko >gzip.ko.gz
	must zstd -qc plain.ko >zstd.ko.zst
	must xz -c --check=crc32 --lzma2=dict=1MiB plain.ko >xz.ko.xz
	must xz -c --check=crc64 plain.ko >xz-crc64.ko.xz
	must cd "$top"
}

# A module that claims another kernel's configuration, in /foreign.
add_wrong_vermagic() {
	must mkdir "$guest_root/foreign"
	must sed -z '/^vermagic=/s/SMP/smp/' "$guest_modules/extra/demo.ko" >"$guest_root/foreign/demo.ko"
}

[ $# -gt 0 ] || set -- amd64-6.1 amd64-6.12
for kernel; do
	guest_new "$kernel"
	guest_append='demo.bobcat=7 modprobe.blacklist=nls-ascii'
	guest_add_tools
	guest_add_peer kmod30
	guest_add_modules dummy vfat msdos nls_cp437 nls_ascii vxlan
	guest_add_test_modules classic
	guest_add_test_modules probes
	guest_add_test_modules joined
	add_formats
	add_wrong_vermagic
	guest_add_file "$top/tests/guest/core" /test/core
	guest_boot "$top/tests/guest/core/main.sh"
done
done_testing
