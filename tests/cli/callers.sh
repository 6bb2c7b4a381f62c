#!/bin/sh
# What real programs run, and what each relies on.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

built_in ext4 fs-ext4
make_tree <<-EOF
	kernel/lib/crc.ko
	kernel/fs/fat.ko import:kernel_print import:unknown_symbol,weak
	kernel/fs/vfat.ko needs:fat alias=fs-vfat "softdep=pre: crc" version=1.2 srcversion=ABC123
	kernel/net/wifi.ko firmware=a.bin firmware=b/c.bin alias=pci:v01d* "alias=of:Nwifi chip*" parmtype=n:int
	kernel/loop.ko alias=char-major-10-237 alias=devname:loop-control
	kernel/snd/timer.ko alias=char-major-116-33 alias=devname:snd/timer
	kernel/arm.ko class:32 order:big machine:40 import:unknown_symbol
EOF
cp "$modules/modules.dep" expected.dep
echo '0000000000000000 r __ksymtab_kernel_print' >System.map
# These callers name no tree, and the machine's own must stay out of it.
MODPROBE_OPTIONS="-d root -C root/etc/modprobe.d"
export MODPROBE_OPTIONS

# indexes DESCRIPTION ARGUMENT...: depmod succeeds, prints nothing, and writes the usual modules.dep.
indexes() {
	description=$1
	shift
	rm -f "$modules/modules.dep"
	run depmod "$@"
	is "$status:$out:$(cat "$modules/modules.dep")" "0::$(cat expected.dep)" "$description"
}

indexes "modules_install: unknown symbols do not fail" -ae -F System.map -b "$root" $release
contains "$err" 'needs unknown symbol unknown_symbol' "modules_install: but are reported"
indexes "modules_install: -P" -ae -F System.map -b "$root" -P _ $release
mkdir -p empty/lib/modules/$release
succeeds "modules_install: an empty tree" depmod -b empty $release
indexes "initramfs-tools, dracut and Buildroot: depmod" -a -b "$root" $release
indexes "Alpine: an option last, and a final slash" $release -b "$root/"
echo 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package' >stub.map
indexes "DKMS: Debian's stub map" -b "$root" -a $release -F stub.map
indexes "Yocto: -C on a missing directory" -C "$root/lib/depmod.d" -a -b "$root" $release
is "$(awk -F ': ' '$1 == "kernel/fs/vfat.ko" { print $2 }' "$modules/modules.dep")" kernel/fs/fat.ko \
	"Alpine: awk over modules.dep"

ln -s "$bin/modprobe" modprobe
silently 0 "request_module: with nothing open" sh -c "'$scratch/modprobe' -q -- fs-vfat <&- >&- 2>&-"
loaded_are 'fat crc vfat' "request_module: loads"
is "$(lsmod | awk '!/^Module/ { print $1 }' | xargs)" 'vfat crc fat' "localmodconfig: lsmod"

reboot
for flag in --ignore-install ''; do
	run modprobe --all --set-version=$release $flag --quiet --show-depends absent vfat ext4 gone loop
	softdep='crc.ko '
	[ -z "$flag" ] || softdep=
	is "$err$(awk '$1 == "insmod" { print $2 }' "$out_file" | xargs ls -U | sed 's|.*/||' | xargs)" \
		"fat.ko ${softdep}vfat.ko loop.ko" "initramfs-tools: --show-depends $flag"
done
prints 'a.bin
b/c.bin' "initramfs-tools: firmware" modinfo -k $release -F firmware "$modules/kernel/net/wifi.ko"
configure 'blacklist wifi'
silently 0 "initramfs-tools: -qb in the variable" env MODPROBE_OPTIONS="-qb $MODPROBE_OPTIONS" modprobe wifi
silently 0 "initramfs-tools: -b ALIAS" modprobe -b pci:v01d02
silently 1 "initramfs-tools: -q -a" modprobe -q -a i8042 loop atkbd
silently 0 "systemd's modprobe@.service" modprobe -abq crc
silently 1 "dracut: --all -b -q" modprobe --all -b -q absent wifi timer
loaded_are 'loop crc timer' "which load all that is there and not blacklisted"
silently 0 "dracut: rmmod" rmmod timer
silently 0 "/etc/init.d/kmod and Alpine: NAME ARGS" modprobe wifi n=1
configure

reboot
silently 0 "dracut: --dry-run of a module" modprobe -S $release --dry-run vfat
silently 0 "dracut: of a built-in" modprobe -S $release --dry-run ext4
refuses 'modprobe: FATAL: ' "dracut: of neither" modprobe -S $release --dry-run absent
refuses "in directory /lib/modules/$release" "dracut: an empty -d" modprobe -d '' -S $release --dry-run absent
succeeds "dracut: modinfo NAME" modinfo -b "$root" -k $release vfat
fails "dracut: modinfo of a miss" modinfo -b "$root" -k $release absent
prints kernel/fs/vfat.ko "dracut: modinfo -F filename ALIAS" modinfo -b "$root" -F filename fs-vfat
is "$(modprobe --version | awk 'NR == 1 { print ($3 >= 3.7) }')" 1 "dracut: the third word of --version"

is "$(modinfo -b "$root" -k $release -0 fs-vfat | tr '\0' '\n' |
	sed -En "s/^(filename|depends|softdep)[:= ] *//p" | paste -s -d '|')" \
	"$modules/kernel/fs/vfat.ko|pre: crc|fat" "mkinitcpio: modinfo -0"
run modprobe -d "$root" -S $release -qaR pci:v01d02 pci:v02 fs-vfat
is "$err$out" 'wifi
vfat' "mkinitcpio: -qaR"
prints 'a.bin
b/c.bin
a.bin
b/c.bin' "Alpine: firmware of many files" modinfo -F firmware "$modules"/kernel/net/wifi.ko \
	"$modules"/kernel/loop.ko "$modules"/kernel/net/wifi.ko
is "$(modinfo "$modules/kernel/fs/vfat.ko" | awk '$1 ~ /^(src)?version:$/ { print $2 }' | xargs)" \
	'1.2 ABC123' "DKMS: modinfo"
fails "Alpine's init: -a with unknown names" modprobe -a absent loop squashfs crc
loaded_are 'loop crc' "Alpine's init: carries on"

reboot
silently 1 "DKMS: modaliases with repeats and misses" modprobe -a -b -q pci:v02 pci:v01d1 pci:v01d1
calls_are 'finit wifi 0' "DKMS: one load"
reboot
silently 1 "Buildroot: empty, spaced and unchomped modaliases" modprobe -abq '' 'of:Nwifi chipT' 'char-major-10-237
'
loaded_are 'wifi loop' "Buildroot: load"
silently 0 "mdev: a hit" modprobe -q -b char-major-116-33
silently 1 "mdev: a miss" modprobe -q usb:v1

reboot
silently 0 "Ansible: -n" modprobe -n wifi n=1
silently 0 "Ansible: -n --first-time of what is not loaded" modprobe -n --first-time wifi n=1
refuses 'already in kernel' "Ansible: of a built-in's alias" modprobe -n --first-time fs-ext4
must modprobe wifi
silently 0 "Ansible: -n last" modprobe -r wifi -n
loaded_are wifi "Ansible: removes nothing"

nodes='c! /dev/loop-control 0600 - - - 10:237
d /dev/snd 0755 - - -
c! /dev/snd/timer 0600 - - - 116:33'
prints "$nodes" "dracut: static-nodes" kmod static-nodes --root "$root" --format=tmpfiles
run kmod static-nodes --root "$root" --format=tmpfiles --output=run/tmpfiles.d/static-nodes.conf
is "$(cat run/tmpfiles.d/static-nodes.conf)" "$nodes" "systemd: static-nodes makes the directory"
is "$(kmod static-nodes --root "$root" --format=tmpfiles --output=/proc/self/fd/1)" "$nodes" \
	"SysV udev: static-nodes opens its output directly"

echo updates/dkms/crc.ko | make_modules
echo .debug/fat.ko | make_modules "$modules/updates"
mkdir "$root/lib/depmod.d"
echo 'exclude .debug' >"$root/lib/depmod.d/exclude.conf"
must depmod -C "$root/lib/depmod.d" -a -b "$root" $release
find "$modules" -name 'modules.*' ! -name '*.bin' ! -name '*.devname' ! -name '*.softdep' -delete
prints 'insmod kernel/fs/fat.ko 
insmod updates/dkms/crc.ko 
insmod kernel/fs/vfat.ko ' "DKMS's copy wins, Yocto's .debug does not, and mkinitcpio's indexes suffice" \
	modprobe -D vfat

if has_codec XZ; then
	echo kernel/packed.ko.xz | make_tree
	matches "$(cat "$modules/modules.dep")" '\.xz:' "DKMS: modules.dep has real suffixes"
fi

done_testing
