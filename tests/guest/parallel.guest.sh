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

# Without starting a process, which is slow under emulation. The newest module comes first.
read_loaded() {
	loaded=
	while read -r name _; do
		loaded="$loaded $name"
	done </proc/modules
}

echo 'softdep left pre: early post: late' >/etc/modprobe.d/test.conf
wrong=0
for _ in $(seq 200); do
	modprobe -a -j 4 left right || wrong=$((wrong + 1))
	read_loaded
	set -- $loaded
	case $#$loaded in
	5*late*left*early*) ;;
	*) wrong=$((wrong + 1)) ;;
	esac
	modprobe -r left right || wrong=$((wrong + 1))
	read_loaded
	[ -z "$loaded" ] || wrong=$((wrong + 1))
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
