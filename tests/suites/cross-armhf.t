#!/bin/sh
# The unit tests on 32-bit ARM, under qemu-user.
# packages: gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user
# seconds: 70
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/cross.sh"

cross_check armhf arm-linux-gnueabihf qemu-arm
done_testing
