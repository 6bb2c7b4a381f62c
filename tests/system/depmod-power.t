#!/bin/sh
# Cuts a guest's power 20 times, during and just after depmod on ext4. Each next boot checks the
# indexes. A kill of QEMU loses all that the guest's kernel had not sent to the disk.
# packages: e2fsprogs
# seconds: 300
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"

cuts=20

guest_new amd64-6.1
guest_add_tools
guest_add_modules virtio_pci virtio_blk ext4 vfat dummy
guest_add_file "$top/tests/system/depmod-power.guest.sh" /test/main.sh
guest_cpus=1
initramfs=$(guest_pack) || bail_out "cannot pack the initramfs"

# Two sets of rules give two sets of indexes, and the guest writes them in turn.
disk=$scratch/files
mkdir "$disk"
must cp -R "$guest_modules" "$disk"
: >"$disk/0.conf"
echo 'exclude net' >"$disk/1.conf"
for set in 1 0; do
	must "$modrig_bin/depmod" -C "$disk/$set.conf" -m "$disk" "$guest_release"
	(cd "$disk/$guest_release" && md5sum modules.*) >"$disk/$set.sums"
done
must truncate -s 64M "$scratch/disk"
must mke2fs -q -t ext4 -d "$disk" "$scratch/disk"

log=$scratch/console
ran_to() {
	grep -q "$1" "$log"
}

# boot MODE EXPECTED-SET DELAY: until the guest asks for the cut, and DELAY seconds more.
boot() {
	guest_append="power_mode=$1 power_expect=$2"
	: >"$log"
	guest_qemu "$initramfs" -pidfile "$scratch/pid" \
		-drive "if=virtio,format=raw,file=$scratch/disk" >"$log" 2>&1 &
	while kill -0 $! 2>/dev/null && ! ran_to '^cut now'; do
		sleep 0.02
	done
	sleep "$3"
	kill -KILL "$(cat "$scratch/pid")"
	wait
}

expect=0
cut=0
while [ $cut -le $cuts ]; do
	if [ $((cut % 4)) -eq 3 ]; then
		boot after "$expect" 0
	else
		boot during "$expect" "0.$((cut * 37 % 90 + 10))"
	fi
	if ran_to '^cut now' && ! ran_to '^not ok'; then
		pass "after $cut cuts the indexes are whole, and modprobe works"
	else
		fail "after $cut cuts the indexes are whole, and modprobe works" "$(tail -n 30 "$log")"
	fi
	expect=$(sed -n 's/^cut now, after set //p' "$log")
	cut=$((cut + 1))
done
done_testing
