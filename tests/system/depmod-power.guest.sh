# shellcheck shell=sh disable=SC2154 # the variables are set by lib.sh and the kernel command line
release=$(uname -r)
must depmod
must modprobe -a virtio_pci virtio_blk ext4
wait_until test -b /dev/vda
# Without this option ext4 would make up for a missing sync before a rename.
must mount -t ext4 -o noauto_da_alloc /dev/vda /mnt
must mount --bind "/mnt/$release" "$modules"
must cd "$modules"

is "$(md5sum modules.* | grep -vxF -f /mnt/0.sums -f /mnt/1.sums)" "" "each index is whole"
is "$(md5sum modules.* | wc -l)" "$(wc -l </mnt/0.sums)" "none is missing"
[ -z "$power_expect" ] || succeeds "a finished run is on the disk" md5sum -c "/mnt/$power_expect.sums"
succeeds "modprobe works" modprobe vfat
is "$err" "" "without a warning"

if [ "$power_mode" = after ]; then
	set=0
	! grep -q dummy modules.dep || set=1
	must depmod -C "/mnt/$set.conf"
	echo "cut now, after set $set"
	sleep 60
else
	echo "cut now"
	while depmod -C /mnt/1.conf && depmod -C /mnt/0.conf; do :; done
	fail "depmod goes on working"
fi
