#!/bin/sh
# What insmod, modprobe and rmmod add to the first line of a failure.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

# explains 'CAUSE' COMMAND...
explains() {
	cause=$1
	shift
	run "$@"
	contains "$status $(echo "$err" | grep NOTE:)" "$cause" "$cause"
	[ "$status" = 1 ] || fail "$* exits with 1" "$status"
}

# kernel_file PATH LINE...
kernel_file() {
	must mkdir -p "$(dirname "$kernel/$1")"
	file=$kernel/$1
	shift
	printf '%s\n' "$@" >"$file"
}

# refuses MODULE ERRNO [LOG-LINE...]: a fresh kernel, which will refuse so.
refuses() {
	reboot
	module=$1
	kernel_file "script/$1.load" "$2"
	shift 2
	for line; do
		printf 'cat >>"%s" <<"END"\n4,1,1,-;%s\nEND\n' "$kernel/dev/kmsg" "$line"
	done >"$kernel/script/$module.init"
}

# The least PKCS#7 message: one signer, known by a key identifier.
printf '\060\052\006\011\052\206\110\206\367\015\001\007\002\240\035\060\033\002\001\001' >message
printf '\061\000\060\000\061\022\060\020\002\001\001\200\001K\060\003\006\001H\060\000\004\001S' >>message

make_tree <<-'EOF'
	kernel/plain.ko
	kernel/fat.ko export:fat_scan,crc=1 export:fat_inner,gpl export:fat_spaced,ns=FAT
	kernel/vfat.ko needs:fat alias=fs-vfat alias=fs-msdos
	kernel/lost.ko import:nowhere import:malloc import:_Znwm import:optional,weak
	kernel/skewed.ko needs:fat import:fat_scan,crc=2
	kernel/spaced.ko import:fat_spaced parmtype=n:int
	kernel/unlisted.ko needs:fat import:fat_scan version:module_layout,crc=1
	kernel/mixed.ko import:blob_api import:kernel_inner
	kernel/closed.ko license=Proprietary import:kernel_inner
	kernel/rival.ko export:fat_inner
	extra/old.ko "vermagic=5.4.0 SMP preempt mod_unload "
	extra/layout.ko version:module_layout,crc=2
	extra/blank.ko versions:empty "vermagic=5.4.0 SMP mod_unload modversions "
	extra/patch.ko livepatch=Y
	extra/arm.ko class:32 machine:40
	extra/garbled.ko signature:dummy
	extra/signed.ko signature:message
EOF
make_modules . <<-'EOF'
	object.ko no:this_module
	stripped.ko no:symtab
	renamed.ko name=plain
EOF

# Names.
explains 'did you mean vfat?' probe vfta
explains 'did you mean plain?' probe PLAIN
run probe zebra
lacks "$err" NOTE 'a name like no other draws no suggestion'
explains "no module directory for kernel 9.9, only for $release" probe -S 9.9 vfat
explains "'kernel/vfat.ko' was taken as a module's name" probe kernel/vfat.ko
echo extra/new-comer.ko | make_modules
explains 'extra/new-comer.ko exists, but is not in the index' probe new_comer
run probe -q vfta
is "$status:$err" 1: 'with -q nothing is said'

# Files.
echo text >text.ko
head -c 100 renamed.ko >short.ko
explains 'text.ko: not an ELF file' insmod text.ko
explains 'short.ko: truncated' insmod short.ko
explains 'object.ko: an object file, but not a module' insmod object.ko
refuses stripped ENOEXEC
explains 'stripped of its symbol table' insmod stripped.ko
refuses arm ENOEXEC
explains 'arm was built for arm, but the kernel is for x86_64' probe arm

# Builds.
reboot
explains "but the kernel wants '$release SMP mod_unload modversions '" probe old
contains "$err" 'the release, only the module has preempt, only the kernel has modversions' \
	'each word that differs is named'
kernel_file symbols/module_layout 'vmlinux 0x1'
explains "layout was built for another configuration or build of kernel $release" probe layout
refuses plain ENOEXEC
explains 'only a kernel with CONFIG_MODULE_FORCE_LOAD' probe --force plain
explains 'only a kernel with CONFIG_MODULE_FORCE_LOAD' probe plain
refuses blank ENOEXEC 'blank: no symbol version for module_layout'
explains 'blank has no CRC for these symbols of the kernel' probe blank
lacks "$err" vermagic 'even an empty table of versions keeps the release from counting'
refuses patch ENOEXEC
must mkdir "$kernel/sys/kernel"
explains 'patch is a live patch, and the kernel lacks CONFIG_LIVEPATCH' probe patch
must mkdir "$kernel/sys/kernel/livepatch"
run probe patch
lacks "$err" 'live patch' 'which is not said of a kernel that has it'

# Symbols.
reboot
explains 'neither the kernel nor a known module exports: nowhere' probe lost
contains "$err" 'which the kernel lacks: malloc, _Znwm' 'a runtime is told apart'
lacks "$err" optional 'a weak import is not blamed'
explains 'skewed and fat disagree about the version of: fat_scan (CRC 0x00000002, not 0x00000001)' \
	probe skewed
explains 'unlisted has no CRC for these symbols of fat, which some kernels refuse: fat_scan' \
	probe unlisted
explains 'rival exports what fat already exports: fat_inner' probe rival
must rm "$kernel/symbols/fat_api"
explains 'vfat needs what the installed fat exports, but the loaded one does not: fat_api' probe vfat
refuses spaced EINVAL \
	'spaced: module uses symbol (fat_spaced) from namespace FAT, but does not import it.' \
	'spaced: Unknown symbol fat_spaced (err -22)'
explains 'spaced does not import the namespace FAT, but uses: fat_spaced' probe spaced
refuses spaced ENOENT \
	'spaced: module uses symbol (fat_spaced) from namespace FAT, but does not import it.'
run probe spaced
lacks "$err" 'does not import the namespace' 'a fault that the kernel lets pass is not blamed'
refuses mixed ENOENT \
	'mixed: module uses symbols blob_api from proprietary module blob, inheriting taint.' \
	'mixed: Unknown symbol kernel_inner (err -2)'
: >"$kernel/any-symbol"
explains 'the kernel logged meanwhile: mixed: Unknown symbol kernel_inner' probe mixed
kernel_file proc/modules 'blob 16384 0 - Live 0x0 (POE)'
kernel_file proc/kallsyms '0 r __ksymtab_printk' '0 r __ksymtab_kernel_inner' \
	'0 R __start___ksymtab_gpl' '0 r __ksymtab_blob_api	[blob]'
explains 'mixed uses GPL-only symbols, and also these of the proprietary blob: blob_api' probe mixed
refuses spaced ENOENT "spaced: Unknown parameter \`n'"
: >"$kernel/any-symbol"
explains "parameter 'n' of spaced (int) cannot be '1': the driver refused it" probe spaced n=1
refuses spaced ENOENT "spaced: Unknown parameter \`nn'"
: >"$kernel/any-symbol"
explains "parameter 'nn' of spaced is unknown" probe spaced nn=1
refuses closed ENOENT 'closed: Unknown symbol kernel_inner (err -2)'
explains 'the kernel logged meanwhile: closed: Unknown symbol kernel_inner' probe closed
lacks "$err" neither 'without the list of exports, absent is not told from GPL-only'
kernel_file proc/kallsyms '0 r __ksymtab_printk' '0 r __ksymtab_kernel_inner' \
	'0 R __start___ksymtab_gpl'
explains "closed has the licence 'Proprietary', so it may not use the GPL-only: kernel_inner" \
	probe closed
refuses plain ENOENT 'other: Unknown symbol plain_api (err -2)'
explains "the error may be plain's own" probe plain
reboot
make_modules <<-'EOF'
	kernel/plain.ko import:fat_scan
EOF
explains 'plain needs fat, which is not loaded, for: fat_scan' probe plain
echo kernel/plain.ko | make_modules

# Policy.
refuses plain EPERM
kernel_file proc/self/status 'CapEff:	000001fffffeffff'
explains 'lacks the capability CAP_SYS_MODULE' probe plain
kernel_file proc/self/status 'CapEff:	000001ffffffffff'
explains "or a security policy's" probe plain
kernel_file proc/cmdline 'module_blacklist=plainer -- module_blacklist=plain'
explains 'no cause was found' probe plain
kernel_file proc/cmdline '"--" module_blacklist=plain'
explains 'no cause was found' probe plain
kernel_file sys/kernel/security/lockdown 'none [integrity] confidentiality'
explains 'plain is not signed, and the kernel is locked down' probe plain
kernel_file proc/cmdline 'quiet "module-blacklist=a,plain"'
explains 'plain is named in module_blacklist=' insmod renamed.ko
kernel_file proc/sys/kernel/modules_disabled 1
explains 'kernel.modules_disabled is 1' probe plain
kernel_file proc/self/uid_map '         0       1000          1'
explains 'in a user namespace' probe plain
refuses plain ENOSYS
: >"$kernel/no-proc"
explains 'the kernel lacks support for modules' probe plain
refuses plain EKEYREJECTED 'Loading of unsigned module is rejected'
explains 'plain is not signed, and the kernel enforces signatures' probe plain
refuses garbled EKEYREJECTED
explains 'malformed signature' probe garbled
refuses signed EKEYREJECTED
explains 'signed does not match its signature' probe signed
refuses signed EKEYREJECTED 'Loading of module with unavailable key is rejected'
explains 'whose key is not trusted, and the kernel enforces signatures' probe signed
refuses signed EKEYREJECTED 'Loading of module with unsupported crypto is rejected'
explains 'the kernel lacks an algorithm that the signature of signed needs' probe signed
refuses signed EKEYREJECTED 'Module hash 00ff is blacklisted'
explains 'this build of signed has been revoked' probe signed

# The driver.
refuses plain ENODEV 'plain: no port at \x5c\x1b' 'plain: loading out-of-tree module taints kernel.'
explains 'plain itself declined' probe plain
contains "$err" 'meanwhile: plain: no port at \\x1b' "the log's escapes are undone, and controls shown"
lacks "$err" taints 'routine lines are left out'
reboot
must probe plain
explains 'a module called plain is already loaded' insmod renamed.ko

# Removal.
must probe vfat
explains 'fat is needed by vfat' rmmod fat
lacks "$err" reference 'a holder accounts for its reference'
kernel_file sys/module/vfat/refcnt 2
explains 'vfat has 2 references whose owner' probe -r vfat
kernel_file sys/module/vfat/drivers/usb:card/1-2:1.0/driver/bind
kernel_file sys/module/vfat/drivers/usb:card/bind
explains 'vfat drives these devices, which may be open: 1-2:1.0' probe -r vfat
kernel_file proc/mounts '/dev/sda1 / ext4 rw 0 0' '/dev/sdb1 /mnt msdos rw 0 0'
explains 'vfat serves what is mounted: /dev/sdb1 on /mnt' probe -r vfat
kernel_file script/plain.unload EBUSY
kernel_file proc/modules 'plain 16384 0 [permanent], Live 0x0'
explains 'plain has no exit function' rmmod plain
kernel_file proc/modules 'plain 16384 0 - Loading 0x0'
kernel_file sys/module/plain/initstate coming
explains 'plain is just being loaded' rmmod plain
kernel_file script/plain.unload ENOSYS
kernel_file proc/modules 'plain 16384 - - Live 0x0'
explains 'built without CONFIG_MODULE_UNLOAD' rmmod plain
done_testing
