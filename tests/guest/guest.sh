# shellcheck shell=sh
# Builds an initramfs, boots it under QEMU, and makes the guest's results this test's own.
# Source it after tests/lib.sh, with $top set to the top of the source tree.

. "${top:?}/tests/stage.sh"

# guest_new KERNEL: start a guest for a tree of the lab, holding BusyBox and no module tools.
# Files may be put straight into $guest_root and $guest_modules, and the settings below changed.
guest_new() {
	guest_kernel=$1
	guest_append=
	guest_cpus=2
	guest_memory=512
	guest_timeout=300
	guest_disks=

	case $1 in
	amd64-*) guest_arch=amd64 && must lab install cpio qemu-system-x86 ;;
	armhf) guest_arch=armhf && must lab install cpio qemu-system-arm ;;
	*) bail_out "no guest for $1" ;;
	esac
	guest_release=$(lab release "$1") || bail_out "cannot fetch $1"
	guest_root=$(mktemp -d "${scratch:?}/guest.XXXXXX")
	guest_modules=$guest_root/lib/modules/$guest_release

	chmod 755 "$guest_root"
	for guest_dir in bin dev etc/modprobe.d mnt proc run sys test tmp usr; do
		mkdir -p "$guest_root/$guest_dir"
	done
	mkdir -p "$guest_modules"
	ln -s bin "$guest_root/sbin"
	ln -s ../bin "$guest_root/usr/bin"
	ln -s ../bin "$guest_root/usr/sbin"
	ln -s ../lib "$guest_root/usr/lib"
	must cp "$MODRIG_LAB/$1/lib/modules/$guest_release"/modules.* "$guest_modules"
	must cp "$top/tests/guest/init" "$guest_root"
	must cp "$top/tests/lib.sh" "$top/tests/guest/inside.sh" "$guest_root/test"
	guest_add_shell
}

# Debian's static BusyBox runs its own applets whatever PATH says, so a test of "modprobe" would
# pass without reaching ours. The guest's copy has those names changed, in a way that keeps the
# applet table sorted.
guest_add_shell() {
	guest_busybox=$(lab path "busybox-$guest_arch")/busybox || bail_out "cannot fetch BusyBox"
	must sed -z -E 's/^(dep|ins|ls|rm)mod$/\1moe/; s/^modinfo$/modinfp/; s/^modprobe$/modprobf/' \
		"$guest_busybox" >"$guest_root/bin/busybox"
	chmod +x "$guest_root/bin/busybox"
	ln -s busybox "$guest_root/bin/sh"
}

# guest_add_file SOURCE [PATH]: PATH is absolute in the guest, and by default the same as SOURCE.
guest_add_file() {
	guest_target=$guest_root${2:-$1}
	mkdir -p "${guest_target%/*}"
	must cp -RL --remove-destination "$1" "$guest_target"
}

# guest_add_program PROGRAM [PATH]: with the libraries that ldd lists; by default into /bin.
guest_add_program() {
	guest_add_file "$1" "${2:-/bin/${1##*/}}"
	for guest_library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*'); do
		case $guest_library in
		*/ld-*) guest_add_file "$guest_library" ;;
		*) guest_add_file "$guest_library" "/lib/${guest_library##*/}" ;;
		esac
	done
}

# guest_add_tools: ours, as installed, in /bin (which is also /sbin, /usr/bin and /usr/sbin).
guest_add_tools() {
	stage_tools
	for guest_tool in "$modrig_bin"/*; do
		guest_add_program "$guest_tool"
	done
}

# guest_add_peer kmod30|busybox [DIR]: a peer's tools, by default in /opt/NAME.
guest_add_peer() {
	guest_dir=${2:-/opt/$1}
	case $1 in
	kmod30) guest_add_program "$(lab path kmod30)/bin/kmod" "$guest_dir/kmod30" ;;
	busybox) guest_add_file "$guest_busybox" "$guest_dir/busybox" ;;
	*) bail_out "no peer $1" ;;
	esac
	for guest_tool in insmod rmmod modprobe depmod lsmod modinfo; do
		ln -sf "$1" "$guest_root$guest_dir/$guest_tool"
	done
}

# guest_add_modules NAME...: with all that kmod 34 would load for them. Nothing is indexed: run
# depmod in the guest.
guest_add_modules() {
	guest_tree=$(lab path "indexed-$guest_kernel") || bail_out "cannot index $guest_kernel"
	must "$(lab path kmod34)/bin/modprobe" -C /dev/null -d "$guest_tree" -S "$guest_release" \
		-D -a "$@" >"$scratch/closure"
	guest_copy_planned "$guest_tree/lib/modules/$guest_release" <"$scratch/closure"
}

# guest_copy_planned DIR: copy from that module directory what "modprobe -D" lists on standard input.
guest_copy_planned() {
	sed -n "s|^insmod .*/lib/modules/$guest_release/\([^ ]*\).*|\1|p" | sort -u |
		(cd "$1" && xargs -r cp --parents -t "$guest_modules") || bail_out "cannot copy modules"
}

# guest_add_test_modules GROUP [DIR]: the modules of tests/guest/modules/GROUP, by default in the
# module directory's extra/.
guest_add_test_modules() {
	guest_built=$("$top/tests/guest/build-modules" "$guest_kernel" "$1") ||
		bail_out "cannot build the $1 modules"
	guest_dir=$guest_root${2:-/lib/modules/$guest_release/extra}
	mkdir -p "$guest_dir"
	must cp "$guest_built"/*.ko "$guest_dir"
}

# guest_add_disk IMAGE: a raw virtio disk (PCI on x86-64, MMIO on ARM). The image is not changed.
guest_add_disk() {
	guest_disks="$guest_disks$1
"
}

# guest_pack: prints the name of the initramfs.
guest_pack() {
	(cd "$guest_root" && find . | cpio -o -H newc -R 0:0 --quiet) >"$guest_root.cpio" &&
		echo "$guest_root.cpio"
}

# guest_qemu INITRAMFS [QEMU-ARGUMENT...]: boot any initramfs, printing the console.
guest_qemu() {
	guest_initramfs=$1
	shift
	case $guest_arch in
	amd64)
		set -- qemu-system-x86_64 "$@"
		guest_console=ttyS0 guest_disk_device=virtio-blk-pci
		;;
	armhf)
		set -- qemu-system-arm -M virt,highmem=off "$@"
		guest_console=ttyAMA0 guest_disk_device=virtio-blk-device
		;;
	esac
	while IFS= read -r guest_disk; do
		[ -z "$guest_disk" ] || set -- "$@" -device "$guest_disk_device,drive=disk$#" \
			-drive "if=none,id=disk$#,format=raw,snapshot=on,file=$guest_disk"
	done <<-END
		$guest_disks
	END

	# On a busy host the kernel's check of the timer interrupt can fail, and it then panics.
	timeout --foreground "$guest_timeout" "$@" -accel tcg,thread=multi -smp "$guest_cpus" \
		-m "$guest_memory" -nodefaults -display none -serial stdio -nic none -no-reboot \
		-kernel "$MODRIG_LAB/$guest_kernel/vmlinuz" -initrd "$guest_initramfs" -append \
		"console=$guest_console loglevel=1 panic=-1 no_timer_check cryptomgr.notests $guest_append" \
		</dev/null 2>&1 | sed -u 's/\r$//'
}

# guest_boot SCRIPT [QEMU-ARGUMENT...]: run a script in the guest, with tests/lib.sh and inside.sh
# already sourced; it ends with done_testing. The whole console is left in $guest_log.
guest_boot() {
	must cp "$1" "$guest_root/test/main.sh"
	shift
	guest_log=$guest_root.log
	guest_image=$(guest_pack) || bail_out "cannot pack the initramfs"
	guest_qemu "$guest_image" "$@" >"$guest_log"
	rm "$guest_image"
	guest_relay
}

guest_relay() {
	guest_seen=0
	guest_plan=none
	while IFS= read -r guest_line; do
		case $guest_line in
		'ok '*' # SKIP '*)
			guest_text=${guest_line#* - }
			skip "$guest_kernel: ${guest_text% # SKIP *}" "${guest_line##* # SKIP }"
			;;
		'ok '*) pass "$guest_kernel: ${guest_line#* - }" ;;
		'not ok '*) fail "$guest_kernel: ${guest_line#* - }" ;;
		1..*) guest_plan=${guest_line#1..} && continue ;;
		*) diag "${guest_line#\# }" && continue ;;
		esac
		guest_seen=$((guest_seen + 1))
	done <"$guest_log"

	is "$guest_plan" "$guest_seen" "$guest_kernel: the guest's script ran to its end" &&
		is "$(grep -c '^# the kernel is sound$' "$guest_log")" 1 "$guest_kernel: no kernel oops"
}
