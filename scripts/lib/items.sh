# shellcheck shell=sh
# How each item of the lab is made. Every fetch_* function fills the empty directory $item.

TREES='amd64-6.1 amd64-6.12 armhf arm64 s390x riscv64'
TOOLS='insmod rmmod modprobe depmod lsmod modinfo kmod'

list_items() {
	for name in $TREES; do
		printf '%s\n' "$name" "indexed-$name"
	done
	printf '%s\n' amd64-6.1-zstd amd64-6.1-gzip amd64-native \
		indexed30-amd64-6.1 indexed30-amd64-6.12 \
		headers-amd64-6.1 headers-amd64-6.12 headers-armhf \
		kmod30 kmod34 busybox-amd64 busybox-armhf libraries-armhf libraries-s390x \
		libkmod-clients debian-root
}

fetch_item() {
	item=$MODRIG_LAB/$1
	case $1 in
	amd64-6.1-zstd) fetch_recompressed zstd -q --rm ;;
	amd64-6.1-gzip) fetch_recompressed gzip -1 -n ;;
	amd64-native) fetch_native_kernel ;;
	indexed-*) fetch_indexed "${1#*-}" kmod34 ;;
	indexed30-*) fetch_indexed "${1#*-}" kmod30 ;;
	headers-*) fetch_headers "${1#headers-}" ;;
	kmod30) fetch_kmod30 ;;
	kmod34) fetch_kmod34 ;;
	libraries-*) fetch_libraries "${1#libraries-}" ;;
	busybox-*) fetch_busybox "${1#busybox-}" ;;
	libkmod-clients) fetch_libkmod_clients ;;
	debian-root) fetch_debian_root ;;
	*) fetch_kernel "$1" ;;
	esac
}

# use_kernel_archive TREE: also sets $flavour, the end of the meta-packages' names.
use_kernel_archive() {
	case $1 in
	amd64-6.1) set -- bookworm amd64 amd64 ;;
	amd64-6.12) set -- bookworm amd64 6.12-amd64 ;;
	armhf) set -- bookworm armhf armmp ;;
	arm64) set -- bookworm arm64 cloud-arm64 ;;
	s390x) set -- bookworm s390x s390x ;;
	riscv64) set -- trixie riscv64 riscv64 ;;
	esac
	use_archive "$1" "$2"
	flavour=$3
}

fetch_kernel() {
	use_kernel_archive "$1"
	image=$(dependencies "linux-image-$flavour" '^linux-image-[0-9]')
	unpack_kernel "$image"
}

# Ubuntu's own kernel, for a machine that knows no Debian mirror.
fetch_native_kernel() {
	use_archive native amd64
	image=$(dependencies linux-image-virtual '^linux-image-[0-9]')
	unpack_kernel "$image" "linux-modules-${image#linux-image-}"
}

# Gives every kernel the same layout, whether or not its package has moved to /usr.
unpack_kernel() {
	unpack "$item/package" "$@"
	mkdir "$item/lib"
	if [ -d "$item/package/usr/lib/modules" ]; then
		mv "$item/package/usr/lib/modules" "$item/lib"
	else
		mv "$item/package/lib/modules" "$item/lib"
	fi
	mv "$item"/package/boot/vmlinu[xz]-* "$item/vmlinuz"
	mv "$item/package/boot" "$item/boot"
	rm -r "$item/package"
	ls "$item/lib/modules" >"$item/release"
}

fetch_recompressed() {
	install_packages "$1"
	plain=$(lab path amd64-6.1)
	cp -R "$plain/lib" "$plain/release" "$item"
	find "$item/lib" -name '*.ko' -print0 | xargs -0 -n 200 -P "$(nproc)" "$@"
}

# make_view TREE DIR: a root in which indexes can be written without touching the shared tree.
make_view() {
	source=$(lab path "$1")
	release=$(cat "$source/release")
	mkdir -p "$2/lib/modules/$release"
	cp "$source/release" "$2"
	cp "$source/lib/modules/$release"/modules.* "$2/lib/modules/$release"
	ln -sfn "$source/lib/modules/$release/kernel" "$2/lib/modules/$release/kernel"
}

fetch_indexed() {
	kmod=$(lab path "$2")
	make_view "$1" "$item"
	# Under --root the link would lead nowhere.
	rm "$item/lib/modules/$release/kernel"
	cp -Rl "$source/lib/modules/$release/kernel" "$item/lib/modules/$release"
	"$kmod/bin/depmod" -C /dev/null -b "$item" "$release"
}

fetch_headers() {
	release=$(lab release "$1")
	use_kernel_archive "$1"
	headers=linux-headers-$release
	ln -s "usr/src/$headers" "$item/build"
	ln -s build/Module.symvers "$item/Module.symvers"
	if [ "$1" = armhf ]; then
		unpack "$item" "$headers"
		return
	fi

	parts=$(dependencies "$headers" '^linux-(headers-.*-common|kbuild)')
	# shellcheck disable=SC2086 # a list of package names
	unpack "$item" "$headers" $parts
	# The packages expect to sit in /usr/src.
	sed -i "s| /usr/src/| $item/usr/src/|" "$item/usr/src/$headers/Makefile"
}

# It runs on this machine's libraries, so a benchmark can start it without a wrapper.
fetch_kmod30() {
	use_archive bookworm amd64
	unpack "$item/root" kmod libkmod2 libkmod-dev
	link_kmod_files
	for tool in $TOOLS; do
		ln -s ../root/bin/kmod "$item/bin/$tool"
	done
}

# It needs a newer C library than Debian 12 has. The codecs stay this machine's, as ours are.
fetch_kmod34() {
	use_archive trixie amd64
	unpack "$item/root" kmod libkmod2 libkmod-dev libc6 libssl3t64
	link_kmod_files
	cat >"$item/run" <<-'END'
		#!/bin/sh
		# run [--argv0 NAME] PROGRAM [ARGUMENT...]: run a program on kmod 34's libraries.
		exec "${0%/*}/lib/ld-linux-x86-64.so.2" --library-path "${0%/*}/lib" "$@"
	END
	for tool in $TOOLS; do
		cat >"$item/bin/$tool" <<-END
			#!/bin/sh
			top=\${0%/*}/..
			exec "\$top/lib/ld-linux-x86-64.so.2" --library-path "\$top/lib" \\
			--argv0 $tool "\$top/root/usr/bin/kmod" "\$@"
		END
	done
	chmod +x "$item/run" "$item"/bin/*
}

link_kmod_files() {
	mkdir "$item/bin" "$item/include"
	ln -s ../root/usr/include/libkmod.h "$item/include"
	ln -s root/usr/lib/x86_64-linux-gnu "$item/lib"
	ln -s root/usr/share/man "$item/man"
}

fetch_busybox() {
	if [ -n "$(debian_mirror)" ]; then
		use_archive bookworm "$1"
	else
		use_archive native "$1"
	fi
	unpack "$item/package" busybox-static
	find "$item/package" -type f -path '*/bin/busybox' -exec mv {} "$item" \;
	rm -r "$item/package"
	mkdir "$item/bin"
	for tool in $TOOLS; do
		[ "$tool" = kmod ] || ln -s ../busybox "$item/bin/$tool"
	done
}

# What a cross build links with. Only archives stay, so that no program needs them when it runs.
fetch_libraries() {
	use_archive bookworm "$1"
	unpack "$item" musl-dev linux-libc-dev zlib1g-dev liblzma-dev libzstd-dev libxxhash-dev \
		check libsubunit-dev
	find "$item" -name '*.so' -delete
}

# Debian's own programs that use libkmod, with those of their libraries that a machine may lack.
fetch_libkmod_clients() {
	use_archive bookworm amd64
	unpack "$item" udev systemd libsystemd-shared libudev1 pciutils libpci3 libip4tc2 libseccomp2
}

# A Debian system with kmod and its users in root/, and beside it the packages of a kernel and kmod.
fetch_debian_root() {
	[ "$(id -u)" -eq 0 ] || die "only root can make a Debian root"
	install_packages mmdebstrap
	use_archive bookworm amd64
	image=$(dependencies linux-image-amd64 '^linux-image-[0-9]')
	(cd "$item" && quietly archive_get download "$image" kmod libkmod2)
	mv "$item/$image"_*.deb "$item/kernel.deb"
	echo "${image#linux-image-}" >"$item/release"
	quietly mmdebstrap --mode=root --variant=apt --dpkgopt=force-unsafe-io \
		--include="kmod udev systemd busybox zstd initramfs-tools dracut-core dkms" \
		--include="linux-headers-${image#linux-image-}" \
		bookworm "$item/root" "${archive:?}/sources.list"
}
