# shellcheck shell=sh

# What the image printed may not have ended its line.
echo
matches "$(cat /proc/mounts)" '/dev/vda / ext4' "the root file system is mounted"
for name in virtio_pci virtio_blk ext4; do
	contains "$(loaded_modules)" "$name" "the image loaded $name"
done
succeeds "the module from DKMS loads" modprobe demo dolphin=5
is "$(parameter demo dolphin)" 5 "with its parameter"
done_testing
