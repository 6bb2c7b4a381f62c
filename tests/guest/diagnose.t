#!/bin/sh
# Real kernels refuse modules for every reason that can be arranged, and the tools say which.
# packages: cpio qemu-system-x86 libelf1 openssl xz-utils
# seconds: 70
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/guest/guest.sh"
. "$top/tests/spoil.sh"

# plain_copy KERNEL PATH FILE: one of Debian's modules, decompressed.
plain_copy() {
	must xz -dcf "$(lab path "$1")"/lib/modules/*/kernel/"$2".ko* >"$3"
}

add_damaged_files() {
	echo 'options dummy numdummies=2' >text.ko
	must head -c 3000 "$giver" >truncated.ko
	must objcopy --rename-section .gnu.linkonce.this_module=.data.other "$giver" object.ko
	must strip -o stripped.ko "$giver"
	must mv "$guest_modules/extra/common.ko" .
}

add_foreign_builds() {
	plain_copy armhf drivers/net/dummy arm.ko
	plain_copy "$other_kernel" drivers/net/dummy release.ko
	must sed -z '/^vermagic=/s/preempt/PREEMPT/' "$giver" >vermagic.ko
	must cp "$giver" layout.ko
	spoil_crc layout.ko module_layout 8
}

add_linkage_faults() {
	must objcopy --redefine-sym gift_plain=gift_lost "$taker" unknown.ko
	must objcopy --redefine-sym gift_plain=malloc "$taker" malloc.ko
	must cp "$taker" crc.ko
	spoil_crc crc.ko gift_plain 8
	must cp "$taker" kernel-crc.ko
	spoil_crc kernel-crc.ko _printk 8
	must cp "$taker" no-crc.ko
	must sed -i 's/gift_plain\(\x00\{16\}\)/gift_other\1/' no-crc.ko
	must sed 's/giver/miser/g; s/gift_/gold_/g; s|license=Dual MIT/GPL|license=Closed (all)|' \
		"$giver" >miser.ko
	must sed 's/taker/mixer/g; s/gift_plain/gold_plain/g' "$taker" >mixer.ko
	must sed 's/import_ns=GIFTS/import_ns=OTHER/' "$taker" >namespace.ko
	must sed 's|license=Dual MIT/GPL|license=Closed (all)|' "$taker" >proprietary.ko
	must sed 's/giver/rival/g' "$giver" >rival.ko
	must sed 's/giver/thief/g; s/gift_plain/kstrtobool/g; s/gift_/loot_/g' "$giver" >thief.ko
	must sed 's/giver/block/g; s/gift_/part_/g' "$giver" >block.ko
	must sed 's/giver/taboo/g' "$giver" >taboo.ko
}

add_signature_faults() {
	plain_copy "$kernel" drivers/net/dummy dummy.ko
	must sed 's/Number of dummy/Amount of dummy/' dummy.ko >altered.ko
	{ head -c 4096 dummy.ko | xz -C crc32 && tail -c +4097 dummy.ko | xz -C crc32; } >parts.ko.xz
	must cp "$guest_modules/extra/demo.ko" stranger.ko
	sign_module stranger.ko "$scratch/Stranger"
}

new_key "$scratch/Stranger"
must truncate -s 2M "$scratch/disk"
[ $# -gt 0 ] || set -- amd64-6.1 amd64-6.12
for kernel; do
	[ "$kernel" = amd64-6.1 ] && other_kernel=amd64-6.12 || other_kernel=amd64-6.1
	guest_new "$kernel"
	guest_append='module_blacklist=other,taboo'
	guest_add_tools
	guest_add_peer kmod30
	guest_add_modules dummy vfat nls_cp437 nls_ascii loop virtio_pci virtio_blk eurotechwdt
	guest_add_disk "$scratch/disk"
	for group in classic probes linkage; do
		guest_add_test_modules $group
	done
	guest_add_file "$(lab path "headers-$kernel")/Module.symvers" /Module.symvers
	giver=$guest_modules/extra/giver.ko taker=$guest_modules/extra/taker.ko
	must mkdir "$guest_root/bad"
	must cd "$guest_root/bad"
	add_damaged_files
	add_foreign_builds
	add_linkage_faults
	add_signature_faults
	must cd "$top"
	guest_boot "$top/tests/guest/diagnose.guest.sh"
done
done_testing
