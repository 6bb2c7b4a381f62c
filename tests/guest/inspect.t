#!/bin/sh
# What inspect, graph and lsmod --json say, against what real kernels do.
# packages: cpio qemu-system-x86 libelf1 jq
# seconds: 40
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

[ $# -gt 0 ] || set -- amd64-6.1 amd64-6.12
for kernel; do
	guest_new "$kernel"
	guest_add_tools
	guest_add_peer kmod30
	guest_add_program "$(command -v jq)"
	guest_add_modules dummy vfat loop fuse tun vxlan nf_conntrack snd-timer
	guest_boot "$top/tests/guest/inspect.guest.sh"
done
done_testing
