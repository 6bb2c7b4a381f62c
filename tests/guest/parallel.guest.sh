# shellcheck shell=sh
# shellcheck disable=SC2086,SC2154 # lists of names; the harness's variables
must modrig install-links /bin
must depmod

sleepers=$(seq -w 1 16 | sed 's/^/sleeper/' | xargs)
succeeds "an init function may request a module that is in the queue" \
	timeout 60 modprobe -a -j 2 asker $sleepers
loaded_are "asker $sleepers" "all of them are loaded"
must rmmod asker $sleepers

echo 'install dummy modprobe -a -j 2 msdos vfat && modprobe -i dummy' >/etc/modprobe.d/test.conf
succeeds "an install command may load what is in the queue" \
	timeout 60 modprobe -a -j 4 dummy vfat msdos
loaded_are 'dummy fat msdos vfat' "all of them are loaded"
rm /etc/modprobe.d/test.conf
must modprobe -r dummy vfat msdos

succeeds "the small program loads xz modules through the kernel" \
	/small/modrig modprobe -a -j 2 vfat nls_cp437
loaded_are 'fat nls_cp437 vfat' "it has loaded them"
succeeds "it unloads them" /small/modrig modprobe -r vfat nls_cp437
fails "it fails for a bad value" /small/modrig modprobe dummy numdummies=abc
contains "$err" "invalid for parameter \`numdummies'" "it passes on the kernel's words"

# Plain modules, so that the rounds are not spent in the emulated decoder.
must modrig bundle --decompress -o /plain vfat msdos nls_cp437 crc16 crc8
echo 'softdep crc16 pre: crc8 post: nls_cp437' >/etc/modprobe.d/test.conf
wrong=0
for _ in $(seq 200); do
	modprobe -d /plain -a -j 4 vfat msdos crc16 || wrong=$((wrong + 1))
	[ "$(loaded_modules)" = 'crc16 crc8 fat msdos nls_cp437 vfat' ] || wrong=$((wrong + 1))
	modprobe -d /plain -r vfat msdos crc16 || wrong=$((wrong + 1))
	! read -r _ </proc/modules || wrong=$((wrong + 1))
done
is "$wrong" 0 "200 rounds of parallel load and unload each end with the right modules"
rm /etc/modprobe.d/test.conf

mkdir /etc/modules-load.d
echo msdos >/etc/modules-load.d/test.conf
echo 'dummy numdummies=3' >/etc/modules
succeeds "autoload" modrig autoload
loaded_are 'crc16 crc8 dummy fat msdos' "it loads from all three lists"
succeeds "with the parameters of /etc/modules" test -d /sys/class/net/dummy2
done_testing
