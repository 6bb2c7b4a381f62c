#!/bin/sh
# depmod on a small board: Debian's whole xz tree in 128 MB, without threads, and on a full disk.
# packages: e2fsprogs
# seconds: 200
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

guest_new amd64-6.1
guest_add_tools
guest_add_modules virtio_pci virtio_blk ext4
guest_add_file "$(lab path indexed-amd64-6.12)/lib/modules/$(lab release amd64-6.12)/modules.dep" /test/want
must truncate -s 200M "$scratch/disk"
must mke2fs -q -t ext4 -d "$(lab path amd64-6.12)/lib/modules" "$scratch/disk"
guest_add_disk "$scratch/disk"
guest_memory=128
guest_cpus=4
guest_timeout=900
guest_boot "$top/tests/system/depmod-small.guest.sh"
done_testing
