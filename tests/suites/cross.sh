# shellcheck shell=sh
# Source it after tests/lib.sh.

. "${top:?}/tests/suites/build.sh"

# cross_check ARCHITECTURE TRIPLET EMULATOR: build with --host, and run the unit tests.
cross_check() {
	sysroot=$(lab path "libraries-$1") || bail_out "cannot fetch the libraries for $1"
	# A cross toolchain's sysroot would have these libraries in its own search paths.
	export PKG_CONFIG_LIBDIR="$sysroot/usr/lib/$2/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$sysroot"
	export QEMU_LD_PREFIX="/usr/$2" CK_TIMEOUT_MULTIPLIER=20
	build_variant "$1" --host="$2" --enable-werror --enable-multicall CFLAGS=-O1 \
		CPPFLAGS="-isystem $sysroot/usr/include" LDFLAGS="-L$sysroot/usr/lib/$2" \
		--disable-shared &&
		check_variant TESTS=tests/unit/unit LOG_COMPILER="$3"
}
