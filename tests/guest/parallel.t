#!/bin/sh
# Parallel loading and autoload on a real kernel, by the static programs.
# seconds: 100
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

full=$("$top/scripts/static") || bail_out "cannot build the static program"
small=$("$top/scripts/static" --small) || bail_out "cannot build the small static program"

guest_new amd64-6.12
guest_add_file "$full" /bin/modrig
guest_add_file "$small" /small/modrig
guest_add_modules vfat msdos nls_cp437 dummy crc16 crc8
guest_add_test_modules sleepers
guest_add_test_modules stack
guest_timeout=900
guest_append='modules_load=crc16,crc8'
guest_boot "$top/tests/guest/parallel.guest.sh"
done_testing
