#!/bin/sh
# modrig check, on another system's tree and on the running kernel.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

# shellcheck disable=SC2317 # called through run
check() {
	modrig check --root "$root" "$@"
}

# finds 'TEXT' COMMAND...: it fails, and prints this.
finds() {
	text=$1
	shift
	run "$@"
	contains "$status $out$err" "$text" "$text"
	[ "$status" = 1 ] || fail "$* exits with 1" "$status"
}

# passes DESCRIPTION COMMAND...: it succeeds in silence.
passes() {
	description=$1
	shift
	run "$@"
	is "$status:$out$err" 0: "$description"
}

# file_has 'TEXT' SPEC: a module m.ko made so draws this error; with no TEXT, nothing.
file_has() {
	echo "m.ko $2" | make_modules .
	if [ -n "$1" ]; then
		finds "m.ko: error: $1" check m.ko
	else
		passes "nothing is wrong with: $2" check m.ko
	fi
}

v=version:module_layout,crc=7
make_tree <<-EOF
	kernel/fat.ko $v import:printk,crc=1 export:fat_scan,crc=5 export:fat_spaced,ns=FAT,crc=6
	kernel/vfat.ko $v needs:fat import:fat_scan,crc=5 parmtype=n:int alias=fs-vfat
	kernel/plain.ko $v import:inner,crc=2
	kernel/blob.ko $v license=Proprietary export:blob_inner,gpl
EOF
printf '%s\t%s\t%s\t%s\t%s\n' \
	0x00000007 module_layout vmlinux EXPORT_SYMBOL '' \
	0x00000001 printk vmlinux EXPORT_SYMBOL '' \
	0x00000002 inner vmlinux EXPORT_SYMBOL_GPL '' \
	0x00000003 spaced vmlinux EXPORT_SYMBOL DMA \
	0x00000004 usb_get drivers/usb/usb-core EXPORT_SYMBOL '' >symvers

# What is not known is said, and is no failure.
succeeds 'a tree alone passes' check --all
contains "$out" 'not verified: that the kernel exports' 'without a list of exports'
contains "$out" 'not verified: whether the kernel demands signatures' 'without a configuration'
must mkdir "$root/boot"
printf '#\nCONFIG_MODULES=y\nCONFIG_MODULE_SIG=y\n' >"$root/boot/config-$release"
printf 'c0 r __ksymtab_printk\nc8 R __start___ksymtab_gpl\nc8 r __ksymtab_inner\n' \
	>"$root/boot/System.map-$release"
succeeds 'it passes with System.map' check --all
is "$out" "not verified: the CRCs and namespaces of the kernel's symbols: that takes its Module.symvers" \
	'which has names alone'
file_has "m has the licence 'X', so it may not use the GPL-only: inner" "$v license=X import:inner"
echo "m.ko $v import:printk,crc=1 \"vermagic=5.0 SMP mod_unload modversions \"" | make_modules .
succeeds 'another release may do' check m.ko
contains "$out" 'warning: m was built for kernel 5.0, so it loads only if' 'with a warning'

# Module.symvers, as people may have it.
passes 'with Module.symvers all is known' check --symvers symvers --all
{ printf '\357\273\277' && sed 's/$/\r/' symvers && echo; } >edited
passes 'a byte order mark, CRLF and an empty line change nothing' check --symvers edited --all
if has_codec ZLIB; then
	gzip -c symvers >symvers.gz
	passes 'nor does compression' check --symvers symvers.gz --all
fi
finds 'absent: No such file' check --symvers absent --all
finds "System.map-$release:1: not a line of a Module.symvers" \
	check --symvers "$root/boot/System.map-$release" --all
tail -n 1 symvers >partial
finds "partial: not a kernel's Module.symvers" check --symvers partial --all
finds 'm.ko: not plain text' check --symvers m.ko --all
must mkdir -p "$root/usr/src/headers"
must ln -s /usr/src/headers "$modules/build"
sed 's/0x00000007/0x00000008/' symvers >"$root/usr/src/headers/Module.symvers"
succeeds "another build's Module.symvers in the tree" check --all
contains "$err" 'from another build' 'is set aside with a warning'
must cp symvers "$root/usr/src/headers/Module.symvers"
passes "the tree's own is found through a link inside the root" check --all

must mkdir "$root/opt"
must mv "$modules/kernel/fat.ko" "$root/opt"
must ln -s /opt/fat.ko "$modules/kernel"
passes 'as is a module' check --all
must mv "$root/opt/fat.ko" "$modules/kernel"

# Each rule.
file_has '' "$v needs:fat import:printk,crc=1 import:maybe,weak import:_GLOBAL_OFFSET_TABLE_"
file_has '' "$v import:spaced,crc=3 import_ns=DMA"
file_has '' "$v \"vermagic=5.0 SMP mod_unload modversions \""
file_has 'an object file, but not a module' no:this_module
file_has 'm was built for s390x, but the kernel is for x86_64' "$v order:big machine:22"
file_has "m was built for another configuration or build of kernel $release" \
	version:module_layout,crc=8
file_has "m has vermagic '5.0 SMP mod_unload modversions '" '"vermagic=5.0 SMP mod_unload modversions "'
contains "$out" 'what differs: the release' 'without versions the release counts'
file_has "m has vermagic '$release SMP mod_unload modversions'" \
	"$v \"vermagic=$release SMP mod_unload modversions\""
contains "$out" 'the order or spacing' 'so does the last space'
file_has 'm has no symbol versions, so it loads only on a kernel with CONFIG_MODULE_FORCE_LOAD' ''
file_has 'm needs symbols that neither the kernel nor a known module exports: a, b' \
	"$v import:a import:b"
file_has 'm calls a C library or language runtime, which the kernel lacks: malloc' "$v import:malloc"
file_has 'm needs usb_core, which is not installed, for: usb_get' "$v import:usb_get"
file_has 'm and the kernel disagree about the version of: printk (CRC 0x00000009, not 0x00000001)' \
	"$v import:printk,crc=9"
file_has 'm and fat disagree about the version of: fat_scan' \
	"$v import:fat_scan,crc=9 versions:extended"
file_has 'm does not import the namespace FAT, but uses: fat_spaced' "$v import:fat_spaced"
file_has "m has the licence 'unspecified', so it may not use the GPL-only: inner" \
	"$v no:license import:inner"
file_has 'm uses GPL-only symbols, and also these of the proprietary blob: blob_api' \
	"$v needs:blob import:inner,crc=2"
file_has 'm uses GPL-only symbols, and also these of the proprietary blob: blob_inner' \
	"$v import:blob_inner"
file_has 'm is a live patch, and the kernel lacks CONFIG_LIVEPATCH' "$v livepatch=Y"
echo "m.ko $v import:printk import:fat_scan" | make_modules .
succeeds 'most kernels let a missing CRC pass' check m.ko
contains "$out" 'warning: m has no CRC for these symbols of the kernel, which some kernels refuse: printk' \
	'but not all'
contains "$out" 'of fat, which some kernels refuse: fat_scan' "nor for a module's symbol"
echo 'm.ko versions:empty "vermagic=5.0 SMP mod_unload modversions "' | make_modules .
succeeds 'an empty table of versions needs no forcing, nor the release' check m.ko
contains "$out" 'some kernels refuse: module_layout' 'and draws the same warning'
file_has 'm exports what the kernel already exports: printk' "$v export:printk"
file_has 'malformed signature' "$v signature:dummy"
must sed -i '/MODULE_SIG=/d' "$root/boot/config-$release"
passes 'a kernel without CONFIG_MODULE_SIG does not look at it' check m.ko
finds 'gone.ko: error: No such file' check ./gone.ko
echo "m.ko $v $(seq -f import:missing_symbol_%g 300 | xargs)" | make_modules .
run check m.ko
is "$(echo "$out" | grep -o 'missing_symbol_[0-9]*' | sort -u | wc -l)" 300 'a long list is whole'
printf 'a.ko %s needs:b\nb.ko %s\n' "$v" "$v" | make_modules .
passes 'files that are given together provide for each other' check a.ko b.ko

# Names bring their dependencies and configuration.
passes 'a name and an alias' check vfat fs-vfat
finds 'vfta: note: did you mean vfat?' check vfta
configure 'options vfat n=x'
finds "test.conf:1: error: parameter 'n' of vfat (int) cannot be 'x'" check vfat
configure 'options vfat m=1'
succeeds 'an unknown parameter stops no load' check vfat
contains "$out" "warning: parameter 'm' of vfat is unknown" 'but is pointed out'
configure 'mask fat'
finds 'masked' check vfat
configure 'install fat /bin/false'
succeeds 'an install command is not run' check vfat
contains "$out" 'not verified: what an install command does' 'nor judged'
configure
echo "kernel/plain.ko $v needs:fat" | make_modules
finds 'plain needs fat, which is not loaded' check plain
echo "kernel/fat.ko $v export:fat_scan,crc=4" | make_modules
finds 'vfat.ko: error: vfat and fat disagree' check --all
echo "updates/fat.ko $v export:fat_scan,crc=5" | make_tree
passes 'a copy that the index overrides does not count' check --all
echo "kernel/blob.ko $v \"vermagic=$release mod_unload modversions \"" | make_modules
run check --json --all
is "$(echo "$out" | grep -o '"kind": *"[a-z-]*"' | tr -d ' ')" '"kind":"vermagic"' \
	'one odd module is not taken for the norm'
matches "$out" '"ok": ?false' 'JSON has the verdict'
echo CONFIG_MODULE_SIG_FORCE=y >>"$root/boot/config-$release"
finds 'vfat is not signed, and the kernel enforces signatures' check vfat
finds "no module directory for kernel 9.9, only for $release" check -k 9.9 --all
finds 'give either' check
finds 'give either' check --all vfat

# The running kernel.
printf '0 r __ksymtab_printk\n0 r __ksymtab_b_api\t[b]\n' >"$kernel/proc/kallsyms"
must insmod b.ko
forget_calls
succeeds 'a loaded module provides' modrig check a.ko
finds 'b.ko: error: a module called b is already loaded' modrig check b.ko
echo "m.ko export:b_api import:c_api" | make_modules .
finds 'm exports what b already exports: b_api' modrig check m.ko
contains "$out" 'exports: c_api' '/proc/kallsyms shows what is missing'
echo 'b 16384 0 - Live 0x0 (P)' >"$kernel/proc/modules"
printf '0 r __ksymtab_inner\n0 R __start___ksymtab_gpl\n' >>"$kernel/proc/kallsyms"
echo "m.ko needs:b import:inner" | make_modules .
finds 'also these of the proprietary b: b_api' modrig check m.ko
echo module_blacklist=a >"$kernel/proc/cmdline"
finds 'a is named in module_blacklist=' modrig check a.ko
calls_are '' 'nothing was loaded'
done_testing
