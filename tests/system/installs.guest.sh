# shellcheck shell=sh disable=SC2154 # the variables are set by lib.sh and inside.sh

for tools in /sbin /opt/tarball/sbin /opt/clone/sbin /opt/static; do
	rm -f "$modules"/modules.dep* "$modules"/modules.alias*
	succeeds "$tools: depmod" "$tools/depmod"
	contains "$(cat "$modules/modules.dep")" 'vfat.ko.xz: kernel/fs/fat/fat.ko.xz' "$tools: it indexes"
	succeeds "$tools: modprobe" "$tools/modprobe" fs-vfat
	loaded_are 'fat vfat' "$tools: it loads"
	succeeds "$tools: modprobe -r" "$tools/modprobe" -r vfat
	loaded_are '' "$tools: it unloads"
	# From here on, the packages' library cannot stand in for another.
	rm -f /lib/*-linux-*/libmodrig.so*
done
done_testing
