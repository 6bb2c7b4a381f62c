# shellcheck shell=sh disable=SC2154 # the variables come from lib.sh and inside.sh
# The everyday uses, and the kernel's own requests.

succeeds "modprobe dummy numdummies=3" modprobe dummy numdummies=3
is "$(cd /sys/class/net && echo dummy*)" "dummy0 dummy1 dummy2" "it makes three interfaces"
succeeds "modprobe of a loaded module" modprobe dummy
fails "but not with --first-time" modprobe --first-time dummy
succeeds "rmmod dummy" rmmod dummy

succeeds "modprobe vfat" modprobe vfat
loaded_are "fat vfat" "vfat pulls in fat"
run lsmod
matches "$out" '^fat +[0-9]+  1 vfat$' "lsmod shows who uses fat"
is "$out" "$(/opt/kmod30/lsmod)" "lsmod prints what kmod's does"
succeeds "modprobe -r vfat" modprobe -r vfat
loaded_are "" "it frees both"

must cd "$modules/extra"
succeeds "insmod empty.ko" insmod empty.ko
loaded_are empty "the empty module is in"
fails "insmod of a loaded module" insmod empty.ko
succeeds "rmmod empty" rmmod empty
succeeds "insmod demo.ko dolphin=10 bobcat=5" insmod demo.ko dolphin=10 bobcat=5
is "$(parameter demo dolphin) $(parameter demo bobcat)" "10 5" "sysfs shows both values"
succeeds "rmmod takes a path" rmmod ./demo.ko
succeeds "insmod - reads a pipe" sh -c 'cat demo.ko | insmod - dolphin=2'
is "$(parameter demo dolphin)" 2 "and passes parameters"
rmmod demo
must cd /test

succeeds "modprobe with a space in a value" modprobe demo 'motto=so long'
is "$(parameter demo motto)" "so long" "the value arrives whole"
is "$(parameter demo bobcat)" 7 "the kernel command line's parameter applies"
rmmod demo
fails "a value of the wrong type" modprobe demo dolphin=many
fails "an unknown name" modprobe no_such_module
contains "$err" no_such_module "the message names it"

dmesg -c >/dev/null
fails "a module whose init fails" modprobe refuser
fails "also with EINVAL, which a decoder could have caused" modprobe refuser error=22
is "$(dmesg | grep -c 'refuser: init ran')" 2 "its init ran once for each"

succeeds "a module joined by ld -r with a C++ archive from clang" modprobe joined
is "$(parameter joined sum)" 385 "the archive's code ran"
rmmod joined

echo /sbin/modprobe >/proc/sys/kernel/modprobe
succeeds "the kernel asks for a link type" ip link add probe0 type dummy
loaded_are dummy "request_module loaded dummy through our modprobe"
run mount -t vfat /dev/null /mnt
loaded_are "dummy fat vfat" "and, for a file system, vfat with its dependency"
modprobe -r dummy vfat

succeeds "modprobe with no descriptors open" sh -c 'exec modprobe vfat <&- >&- 2>&-'
loaded_are "fat vfat" "it loaded the stack"
modprobe -r vfat

umount /sys /proc
succeeds "modprobe without /proc and /sys" modprobe vfat
succeeds "again, now that it is loaded" modprobe vfat
succeeds "modprobe of another module" modprobe dummy
succeeds "rmmod without /proc and /sys" rmmod dummy
must mount -t proc proc /proc
must mount -t sysfs sysfs /sys
loaded_are "fat vfat" "each had its effect"
modprobe -r vfat
