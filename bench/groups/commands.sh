# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# The subcommands of modrig, of which kmod has only static-nodes.

use_tree amd64-6.1
mkdir -p "$root/etc/modprobe.d" "$root/etc/modules-load.d"
cp /lib/modprobe.d/*.conf "$root/etc/modprobe.d" 2>/dev/null || :
echo 'options loop max_loop=8' >"$root/etc/modprobe.d/loop.conf"
printf '%s\n' loop vfat dummy >"$root/etc/modules-load.d/boot.conf"
symvers=$(lab path headers-amd64-6.1)/Module.symvers

# A root holds its own files, so the modules are linked into it one by one.
rm "$modules/kernel"
cp -al "$(lab path amd64-6.1)/lib/modules/$release/kernel" "$modules" 2>/dev/null ||
	cp -a "$(lab path amd64-6.1)/lib/modules/$release/kernel" "$modules"

# race_command TITLE COMMAND ARGUMENT...
race_command() {
	command_title=$1
	shift
	ours modrig "$@" --root "$root"
	race "modrig $command_title" output
}

race_command 'check --all' check --all --symvers "$symvers"
race_command 'check ext4' check --symvers "$symvers" ext4
race_command 'inspect ext4' inspect ext4
race_command 'graph btrfs' graph btrfs
race_command 'graph --reverse snd' graph --reverse snd
race_command 'params loop' params loop
race_command lint lint
race_command 'autoload -n' autoload -n
race_command 'coldplug -n' coldplug -n
race_command static-nodes static-nodes

ours modrig bundle --root "$root" -o "$work/bundles/@SIDE@" ext4 vfat ahci nvme usb_storage
race 'modrig bundle of five drivers' output -b "rm -rf '$work/bundles'"
