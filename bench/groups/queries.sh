# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# modprobe, modinfo, lsmod and the two libraries.

use_tree amd64-6.1
race_many_aliases ''
race_firmware ''
race_one_modinfo ''
race_one_modprobe ''

peers modprobe -d "$root" -S "$release" -c
ours modprobe -d "$root" -S "$release" -c
race 'modprobe -c' output

# One program, which finds either libkmod at run time.
device_aliases 20000 >"$work/aliases"
lookup=$stage/bench/libkmod-lookup
mkdir -p "$stage/bench"
cc -O2 -I"$kmod30/include" -o "$lookup" "$top/bench/libkmod-lookup.c" "$kmod30/lib/libkmod.so.2"
side kmod30 LD_LIBRARY_PATH="$kmod30/lib" "$lookup" "$modules" "$work/aliases"
side kmod34 "$kmod34/lib/ld-linux-x86-64.so.2" --library-path "$kmod34/lib" \
	"$lookup" "$modules" "$work/aliases"
side modrig LD_LIBRARY_PATH="$(dirname "$(find "$stage/lib" -name libkmod.so.2)")" \
	"$lookup" "$modules" "$work/aliases"
modules_once() {
	output "$1" | awk '{ for (i = 1; i <= NF; i++) if (!seen[NR, $i]++) print $i }'
}
race 'libkmod, looking up 20000 aliases' modules_once

# lsmod reads a made-up /proc and /sys, mounted where only the race sees them.
mkdir -p "$work/proc"
module_files | head -n 300 | sed 's|.*/||; s|\..*||' | tr - _ | {
	user=
	while read -r name; do
		mkdir -p "$work/sys/module/$name/holders/$user"
		echo 16384 >"$work/sys/module/$name/coresize"
		echo $((${#user} > 0)) >"$work/sys/module/$name/refcnt"
		echo "$name 16384 $((${#user} > 0)) ${user:--}${user:+,} Live 0x0000000000000000"
		if [ -z "$user" ]; then user=$name; else user=; fi
	done >"$work/proc/modules"
}
cat >"$work/with-modules" <<END
mount --bind '$work/sys' /sys && mount --bind '$work/proc' /proc && exec "\$@"
END
peers lsmod
ours lsmod
side busybox "$busybox/bin/lsmod"
side floor "$build/bench/floor"
race_inside="unshare --mount sh $work/with-modules"
race 'lsmod, 300 modules' except_busybox
