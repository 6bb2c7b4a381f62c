# shellcheck shell=sh
# shellcheck disable=SC2154 # $modules, $status, $out and $err come from the harness

# explains 'FIRST LINE' 'CAUSE' COMMAND...: it fails with the usual words, and then gives the cause.
explains() {
	usual=$1 cause=$2
	shift 2
	run "$@"
	case $status:$err in
	1:*"$usual"*NOTE:*"$cause"*) pass "$* says: $cause" ;;
	*) fail "$* says: $cause" "status $status" "$err" ;;
	esac
}

# predicts 'CAUSE' ARGUMENT...
predicts() {
	cause=$1
	shift
	run modrig check "$@"
	case $status:$out in
	1:*error:*"$cause"*) pass "check $* says: $cause" ;;
	*) fail "check $* says: $cause" "status $status" "$out" "$err" ;;
	esac
}

# foretold FILE 'FIRST LINE' 'CAUSE': the kernel refuses it for the cause that $forecast gave.
foretold() {
	contains "$(echo "$forecast" | grep "^$1: error: ")" "$3" "check $1 says: $3"
	explains "$2" "$3" insmod "$1"
}

format='Invalid module format'
unknown='Unknown symbol in module'
invalid='Invalid parameters'
forbidden='Operation not permitted'
rejected='Key was rejected by service'

must cd /bad
must depmod

# Names.
explains 'not found' 'did you mean vfat?' modprobe vfta
explains 'not found' "no module directory for kernel 5.0, only for $(uname -r)" modprobe -S 5.0 vfat
must cp rival.ko "$modules/extra/newcomer.ko"
explains 'not found' 'newcomer.ko exists, but is not in the index' modprobe newcomer
must rm "$modules/extra/newcomer.ko"

# What is sound passes, with and without Module.symvers.
succeeds 'check passes the whole tree' modrig check --symvers /Module.symvers --all
is "$out$err" '' 'and has nothing to say'
succeeds 'check passes vfat with only /proc/kallsyms' modrig check vfat
contains "$out" 'not verified: the CRCs' 'and says what it could not verify'

taker=$modules/extra/taker.ko
predicts 'taker needs giver, which is not loaded, for: gift_' "$taker"
explains "$unknown" 'taker needs giver, which is not loaded, for: gift_' insmod "$taker"
contains "$err" 'load giver first, or use modprobe' 'with the next step'
must modprobe giver

# Files that are given together count as loaded together, so the two rivals of giver go alone.
forecast=$(modrig check --symvers /Module.symvers text.ko truncated.ko object.ko stripped.ko \
	common.ko arm.ko release.ko vermagic.ko layout.ko unknown.ko malloc.ko crc.ko kernel-crc.ko \
	namespace.ko proprietary.ko thief.ko block.ko)
is $? 1 'check fails'

files_and_builds() {
	foretold text.ko "$format" 'not an ELF file'
	foretold truncated.ko "$format" 'truncated: it ends after 3000 bytes'
	foretold object.ko "$format" 'not a module: it has no .gnu.linkonce.this_module'
	foretold stripped.ko "$format" 'stripped of its symbol table'
	foretold common.ko "$format" 'common has the COMMON symbol tentative'
	foretold arm.ko "$format" 'built for arm, but the kernel is for x86_64'
	foretold release.ko "$format" "-amd64, not $(uname -r): its module_layout has CRC"
	foretold layout.ko "$format" 'its module_layout has CRC 0x21212121, not 0x'
	foretold vermagic.ko "$format" 'only the module has PREEMPT, only the kernel has preempt'
}

linkage() {
	foretold unknown.ko "$unknown" 'neither the kernel nor a known module exports: gift_lost'
	foretold malloc.ko "$unknown" 'language runtime, which the kernel lacks: malloc'
	foretold crc.ko "$invalid" 'and giver disagree about the version of: gift_plain (CRC 0x21212121, not'
	foretold namespace.ko "$invalid" 'does not import the namespace GIFTS, but uses: gift_spaced'
	foretold proprietary.ko "$unknown" "'Closed (all)', so it may not use the GPL-only: gift_gpl"
	foretold thief.ko "$format" 'thief exports what the kernel already exports: kstrtobool'
	foretold block.ko "$invalid" 'the kernel has something called block built in'
}

files_and_builds
linkage
foretold kernel-crc.ko "$invalid" 'and the kernel disagree about the version of: _printk (CRC 0x21212121'

explains "$invalid" 'no CRC for these symbols of giver, which some kernels refuse: gift_plain' insmod no-crc.ko
must insmod miser.ko
predicts 'also these of the proprietary miser: gold_plain' mixer.ko
explains "$unknown" 'also these of the proprietary miser: gold_plain' insmod mixer.ko

# The same causes are found from the files alone where the kernel's log cannot be read.
must mv /dev/kmsg /dev/hidden
foretold vermagic.ko "$format" "the kernel's own modules have '$(uname -r) SMP preempt"
linkage
must mv /dev/hidden /dev/kmsg

forecast=$(modrig check rival.ko taboo.ko "$modules/extra/giver.ko")
foretold rival.ko "$format" 'already exports: gift_'
foretold taboo.ko "$forbidden" 'taboo is named in module_blacklist= on the kernel command line'
foretold "$modules/extra/giver.ko" 'File exists' 'a module called giver is already loaded'

echo 'options demo dolphin=many' >/etc/modprobe.d/demo.conf
predicts "(int) cannot be 'many'" demo
explains 'Invalid argument' "demo.conf:1: parameter 'dolphin' of demo (int) cannot be 'many'" \
	modprobe demo
must rm /etc/modprobe.d/demo.conf

explains 'No such device' 'refuser itself declined' modprobe refuser
contains "$err" 'the kernel logged meanwhile: refuser: init ran' "with the driver's own words"
explains "$unknown" "the error may be refuser's own" modprobe refuser error=2
lacks "$err" 'needs' "a driver's own ENOENT is not blamed on a symbol"
explains "$rejected" 'dummy does not match its signature by' insmod altered.ko
exec 3>>dummy.ko
explains 'Text file busy' 'dummy.ko is open for writing' insmod dummy.ko
exec 3>&-

echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
explains "$forbidden" 'lacks the capability CAP_SYS_MODULE' su nobody -c '/bin/modprobe dummy'
explains "$forbidden" 'lacks the capability CAP_SYS_MODULE' su nobody -c '/bin/rmmod giver'
explains "$forbidden" 'in a user namespace' unshare -r /bin/modprobe dummy

# Removal.
must modprobe -a taker pinned vfat nls_cp437 nls_ascii loop virtio_pci virtio_blk
explains 'is in use by: taker' 'giver is needed by taker' rmmod giver
explains 'Device or resource busy' 'taker has no exit function' rmmod taker
explains 'is in use' 'pinned has 1 reference whose owner' modprobe -r pinned
must wait_until test -b /dev/vda
exec 3</dev/vda
explains 'is in use' 'virtio_blk drives these devices, which may be open: virtio0' rmmod virtio_blk
exec 3<&-
must mkdosfs /dev/vda >/dev/null
must mount -t vfat /dev/vda /mnt
explains 'is in use' 'vfat serves what is mounted: /dev/vda on /mnt' modprobe -r vfat
explains 'is in use' 'virtio_blk serves what is mounted: /dev/vda on /mnt' rmmod virtio_blk
must umount /mnt
must losetup /dev/loop0 /dev/vda
must mount -t vfat /dev/loop0 /mnt
explains 'is in use' 'loop serves what is mounted: /dev/loop0 on /mnt' rmmod loop

# These cannot be undone, so they come last.
must mount -t securityfs securityfs /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
predicts 'demo is not signed, and the kernel is locked down' demo
explains "$forbidden" 'demo is not signed, and the kernel is locked down' modprobe demo
explains "$forbidden" 'takes no parameter that sets hardware addresses' modprobe eurotechwdt irq=5

echo 1 >/sys/module/module/parameters/sig_enforce
must umount /sys/kernel/security
predicts 'demo is not signed, and the kernel enforces signatures' demo
explains "$rejected" 'demo is not signed, and the kernel enforces signatures' modprobe demo
explains "$rejected" "demo is signed by 'Stranger', whose key is not trusted" insmod stranger.ko
explains "$rejected" 'dummy does not match its signature by' insmod altered.ko
explains "$rejected" 'forcing makes dummy count as unsigned' modprobe --force dummy
succeeds 'a signed module in two streams, of which the kernel would read one' insmod parts.ko.xz
must rmmod dummy

echo 1 >/proc/sys/kernel/modules_disabled
predicts 'kernel.modules_disabled is 1' dummy
explains "$forbidden" 'kernel.modules_disabled is 1' modprobe dummy
done_testing
