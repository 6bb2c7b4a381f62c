# shellcheck shell=sh disable=SC2154 # the variables are set by lib.sh and inside.sh
must depmod
must modprobe -a virtio_pci virtio_blk ext4
wait_until test -b /dev/vda
must mount -t ext4 /dev/vda /mnt
tree=$(echo /mnt/[0-9]*)
export MODRIG_CACHE_DIR=/mnt/cache
diag "$(grep -E 'MemTotal|MemAvailable' /proc/meminfo)"

succeeds "depmod indexes the xz tree in 128 MB" depmod -m /mnt "${tree##*/}"
is "$err" "" "silently"
same_file "$tree/modules.dep" /test/want "as kmod does"

must mount -t cgroup2 none /sys/fs/cgroup
must mkdir /sys/fs/cgroup/alone
echo +pids >/sys/fs/cgroup/cgroup.subtree_control
echo 1 >/sys/fs/cgroup/alone/pids.max
rm "$tree/modules.dep"
# shellcheck disable=SC2016 # for the inner shell
succeeds "depmod carries on when no thread can start" \
	sh -c 'echo $$ >/sys/fs/cgroup/alone/cgroup.procs && exec depmod -m /mnt "$0"' "${tree##*/}"
isnt "$(cat /sys/fs/cgroup/alone/pids.events)" "max 0" "it was refused threads"
same_file "$tree/modules.dep" /test/want "and gives the same result"

before=$(ls -Ai "$tree" && md5sum "$tree"/modules.*)
dd if=/dev/zero of=/mnt/filler bs=1M 2>/dev/null
truncate -s $(($(stat -c %s /mnt/filler) - 2000000)) /mnt/filler
sync
fails "depmod fails on a full disk" depmod -m /mnt "${tree##*/}"
contains "$err" "No space left on device" "says why"
is "$(ls -Ai "$tree" && md5sum "$tree"/modules.*)" "$before" "and leaves everything as it was"
done_testing
