# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# depmod on uncompressed trees.

race_depmod amd64-6.1 'plain modules'

depmod_sides
race_inside='taskset -c 0'
race 'the same on one CPU' indexes

depmod_sides
race 'the same, files not in the page cache' indexes -r 3 -e "$(lab path amd64-6.1)/lib/modules"

peers depmod -A -b "$side_roots" "$release"
ours depmod -A -b "$side_roots" "$release"
race 'depmod -A with nothing to do' indexes

use_tree amd64-6.1
small=$work/small/lib/modules/$release
mkdir -p "$small"
cp "$modules/modules.order" "$modules/modules.builtin" "$modules/modules.builtin.modinfo" "$small"
"$stage/bin/modprobe" -d "$root" -S "$release" -aD ext4 vfat ahci nvme sd_mod usb_storage \
	virtio_blk virtio_pci dm_mod | awk '$1 == "insmod" && ++n <= 30 { print $2 }' |
	sed "s|^$modules/||" | (cd "$modules" && xargs cp --parents -t "$small")
copy_roots "$work/small"
depmod_sides
side busybox "$busybox/bin/depmod" -b "$side_roots" "$release"
race "depmod, initramfs of $(module_count) modules" indexes
