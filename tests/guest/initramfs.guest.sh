# shellcheck shell=sh
# Runs in the root that the initramfs has switched to.

matches "$(cat /proc/mounts)" '^/dev/vda / ext4' "the root is on the disk"
contains "$(loaded_modules)" virtio_blk "coldplug loaded its driver"
is "$(parameter virtio_blk queue_depth)" 7 "with the parameter from the kernel command line"
contains "$(loaded_modules)" ext4 "the kernel's request for ext4 was served"
lacks "$(loaded_modules)" dummy "a module without a device stayed out"

# Without its transport's driver the random number generator, virtio device 4, is unplugged.
generator=$(grep -l '^0x0004$' /sys/bus/virtio/devices/*/device)
transport=$(realpath "${generator%/*}/..")
driver=$(realpath "$transport/driver")
echo "${transport##*/}" >"$driver/unbind"

must modrig install-links /sbin
succeeds "mdev, coldplug and autoload start" sh -e start-mdev
is "$(parameter loop max_part)" 3 "autoload read /etc/modules"
lacks "$(loaded_modules)" virtio_rng "an absent device has no driver"
echo "${transport##*/}" >"$driver/bind"
succeeds "mdev loads it when the device comes" wait_until test -d /sys/module/virtio_rng
done_testing
