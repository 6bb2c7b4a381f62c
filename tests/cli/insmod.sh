#!/bin/sh
# insmod: its flags, each way of handing a module over, and bad input.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_modules . <<-EOF
	demo.ko parmtype=dolphin:int parmtype=motto:charp
	user.ko needs:demo
	signed.ko signature:dummy
	foreign.ko "vermagic=5.4.0 SMP "
	stale.ko version:module_layout,crc=1 signature:dummy
	stale_ext.ko version:module_layout,crc=1 versions:extended class:32 order:big
EOF

silently 0 "loads a file" insmod demo.ko dolphin=10 'motto=so long'
calls_are 'finit demo 0 dolphin=10 motto="so long"' "with its parameters, by descriptor"
is "$(cat "$kernel/sys/module/demo/parameters/motto")" 'so long' "a value arrives whole"
refuses 'insmod: ERROR: could not insert module demo.ko: File exists' "loaded already" insmod demo.ko

reboot
refuses 'could not insert module user.ko: Unknown symbol in module' "loads no dependency" insmod user.ko
refuses 'Invalid parameters' "a value that the kernel rejects" insmod demo.ko dolphin=many
refuses 'Invalid module format' "another kernel's module" insmod foreign.ko
echo ENODEV >"$kernel/script/demo.load"
forget_calls
refuses 'No such device' "the init function's own error" insmod demo.ko
calls_are 'finit demo 0' "after which the load is not repeated"
: >"$kernel/no-privilege"
refuses 'Operation not permitted' "without privilege" insmod demo.ko
silently 1 "-q keeps the status" insmod -q demo.ko
silently 1 "-s keeps the status" insmod -s demo.ko
contains "$(cat "$kernel/syslog")" '<3>ERROR: could not insert' "and sends the message to syslog"

reboot
echo 'demo.dolphin=1' >"$kernel/proc/cmdline"
silently 0 "-n" insmod -n demo.ko
calls_are '' "-n loads nothing"
silently 0 "flags that do nothing" insmod -v -k -p -L -x demo.ko
calls_are 'finit demo 0' "the kernel command line is not applied"

for row in -f:3 --force:3 --force-vermagic:2 --force-modversion:1; do
	reboot
	run insmod demo.ko "${row%:*}"
	calls_are "finit demo ${row#*:}" "${row%:*}, after the operand"
done

old_kernel() {
	reboot
	: >"$kernel/no-finit"
	mkdir "$kernel/symbols"
	echo 'vmlinux 0x2' >"$kernel/symbols/module_layout"
}

old_kernel
silently 0 "a kernel without finit_module" insmod demo.ko dolphin=1
calls_are 'init demo 0 dolphin=1' "gets the image"
cp foreign.ko original
fails "there, --force-modversion leaves vermagic" insmod --force-modversion foreign.ko
silently 0 "and --force-vermagic hides it" insmod --force-vermagic foreign.ko
same_file foreign.ko original "in a private copy"
for name in stale stale_ext; do
	fails "$name: --force-vermagic leaves the versions" insmod --force-vermagic $name.ko
	silently 0 "$name: --force-modversion hides them" insmod --force-modversion $name.ko
done

reboot
silently 0 "- is standard input" insmod - dolphin=2 <demo.ko
calls_are 'init demo 0 dolphin=2' "which is read through"
mkfifo pipe
cat user.ko >pipe &
silently 0 "a pipe" insmod pipe
wait
loaded_are 'demo user' "loads under the module's own name"

reboot
: >"$kernel/no-proc"
: >"$kernel/no-sys"
silently 0 "without /proc and /sys" insmod demo.ko
refuses 'File exists' "where a second load is still an error" insmod demo.ko

reboot
: >empty.ko
echo 'some text' >text.ko
head -c 300 demo.ko >short.ko
mkdir directory.ko
refuses 'missing filename' "no operand" insmod
refuses 'could not load module absent.ko: No such file or directory' "no file" insmod absent.ko
refuses 'Is a directory' "a directory" insmod directory.ko
refuses 'empty' "an empty file" insmod empty.ko
refuses 'not an ELF file' "a text file" insmod text.ko
refuses 'truncated' "a truncated module" insmod short.ko
refuses 'could not insert module -' "empty input" insmod - </dev/null
refuses 'no-such-flag' "an unknown flag" insmod --no-such-flag demo.ko
loaded_are '' "none of which loads anything"

# check_codec SUFFIX FORMAT
check_codec() {
	file=packed.ko.$1
	echo "$file" | make_modules .
	reboot
	silently 0 "$2: on a kernel that decodes nothing" insmod "$file"
	calls_are 'init packed 0' "$2: is decoded here"
	reboot
	echo other >"$kernel/sys/module/compression"
	run insmod "$file"
	calls_are 'init packed 0' "$2: as it is if the kernel decodes another format"
	reboot
	echo "$2" >"$kernel/sys/module/compression"
	cp "$file" misnamed.ko
	silently 0 "$2: on a kernel that decodes it, whatever the suffix" insmod misnamed.ko
	calls_are 'finit packed 4' "$2: is left to the kernel"
	reboot
	head -c 100 "$file" >cut.ko
	refuses "truncated $2 data" "$2: truncated" insmod cut.ko

	if ! command -v "$2" >/dev/null; then
		skip "$2: a file in several streams" "there is no $2 command"
		return
	fi
	reboot
	echo "$2" >"$kernel/sys/module/compression"
	[ "$2" = xz ] && set -- "$@" --check=crc32
	{ head -c 200 signed.ko | "$2" ${3:+"$3"} && tail -c +201 signed.ko | "$2" ${3:+"$3"}; } >parts.ko
	silently 0 "$2: two streams, of which the kernel reads one" insmod parts.ko
	calls_are 'finit ? 4; init signed 0' "$2: are decoded here after all"
	must rmmod signed
	{ head -c -9 signed.ko | "$2" ${3:+"$3"} && tail -c 9 signed.ko | "$2" ${3:+"$3"}; } >tail.ko
	echo EPERM >"$kernel/script/signed.load"
	forget_calls
	refuses 'not permitted' "$2: a first stream with the whole image, whose init fails" insmod tail.ko
	calls_are 'finit signed 4' "$2: is not run again"
	rm "$kernel/script/signed.load"
	mkdir -p "$kernel/sys/module/module/parameters"
	echo Y >"$kernel/sys/module/module/parameters/sig_enforce"
	silently 0 "$2: also if the kernel misses the signature first" insmod parts.ko
	must rmmod signed
	silently 0 "$2: or misses only its end" insmod tail.ko
	forget_calls
	refuses 'Key was rejected' "$2: one stream that is not signed" insmod "$file"
	calls_are 'finit ? 4' "$2: is not tried again"
}

! has_codec ZLIB || check_codec gz gzip
! has_codec ZSTD || check_codec zst zstd
if has_codec XZ; then
	check_codec xz xz
	reboot
	echo xz >"$kernel/sys/module/compression"
	must xz demo.ko
	silently 0 "xz's default check, which the kernel refuses" insmod demo.ko.xz
	calls_are 'init demo 0' "is seen in the header"
fi

done_testing
