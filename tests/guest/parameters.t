#!/bin/sh
# Parameters arrive in a real kernel as meant, our idea of types is the kernel's, and masks hold.
# packages: cpio qemu-system-x86 libelf1 xz-utils
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

guest_new "${1:-amd64-6.12}"
guest_append='"demo.motto=from the kernel" demo.bobcat=7 printk.time=0'
guest_add_tools
guest_add_modules dummy vfat
guest_add_test_modules classic
guest_add_test_modules typed
guest_add_file "$top/tests/guest/parameters" /test/parameters
guest_boot "$top/tests/guest/parameters/main.sh"
done_testing
