#!/bin/sh
# The unit tests on big-endian s390x, under qemu-user.
# packages: gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user
# seconds: 70
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/cross.sh"

cross_check s390x s390x-linux-gnu qemu-s390x
done_testing
