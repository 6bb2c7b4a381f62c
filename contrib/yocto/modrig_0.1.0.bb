# A Yocto recipe. It has not been run.
#
# Copy it into a layer, and put the tarball that "make dist" gives in files/ beside it.

SUMMARY = "Tools to load, index and explain Linux kernel modules"
LICENSE = "MIT"
LIC_FILES_CHKSUM = "file://LICENSE;md5=4851fd46cbec86f31cb23ae27a16b185"

SRC_URI = "file://modrig-${PV}.tar.xz"
DEPENDS = "xxhash"

inherit autotools pkgconfig update-alternatives

PACKAGECONFIG ??= "zlib xz zstd"
PACKAGECONFIG[zlib] = "--with-zlib,--without-zlib,zlib"
PACKAGECONFIG[xz] = "--with-xz,--without-xz,xz"
PACKAGECONFIG[zstd] = "--with-zstd,--without-zstd,zstd"

EXTRA_OECONF = "--enable-multicall --disable-shared \
                --with-module-directory=${nonarch_base_libdir}/modules"

# update-alternatives makes the links, ahead of kmod's (70) and BusyBox's (50).
do_install() {
    install -D -m 0755 ${B}/modrig/modrig ${D}${bindir}/modrig
}

ALTERNATIVE_PRIORITY = "80"
ALTERNATIVE:${PN} = "depmod insmod lsmod modinfo modprobe rmmod"
ALTERNATIVE_TARGET = "${bindir}/modrig"
ALTERNATIVE_LINK_NAME[depmod] = "${base_sbindir}/depmod"
ALTERNATIVE_LINK_NAME[insmod] = "${base_sbindir}/insmod"
ALTERNATIVE_LINK_NAME[lsmod] = "${base_sbindir}/lsmod"
ALTERNATIVE_LINK_NAME[modinfo] = "${base_sbindir}/modinfo"
ALTERNATIVE_LINK_NAME[modprobe] = "${base_sbindir}/modprobe"
ALTERNATIVE_LINK_NAME[rmmod] = "${base_sbindir}/rmmod"
