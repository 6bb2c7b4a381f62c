# A Buildroot package. It has not been run.
#
# Copy this directory to package/modrig of a br2-external tree, and put the tarball that
# "make dist" gives beside this file.

MODRIG_VERSION = 0.1.0
MODRIG_SOURCE = modrig-$(MODRIG_VERSION).tar.xz
MODRIG_SITE = $(MODRIG_PKGDIR)
MODRIG_SITE_METHOD = file
MODRIG_LICENSE = MIT
MODRIG_LICENSE_FILES = LICENSE
MODRIG_DEPENDENCIES = host-pkgconf xxhash

# The kernel runs /sbin/modprobe. The library is linked in, so one file is all there is.
MODRIG_CONF_OPTS = --enable-multicall --disable-shared --enable-static --sbindir=/sbin

# Installed after BusyBox, so that these links replace those of its applets.
ifeq ($(BR2_PACKAGE_BUSYBOX),y)
MODRIG_DEPENDENCIES += busybox
endif

ifeq ($(BR2_PACKAGE_ZLIB),y)
MODRIG_DEPENDENCIES += zlib
else
MODRIG_CONF_OPTS += --without-zlib
endif

ifeq ($(BR2_PACKAGE_XZ),y)
MODRIG_DEPENDENCIES += xz
else
MODRIG_CONF_OPTS += --without-xz
endif

ifeq ($(BR2_PACKAGE_ZSTD),y)
MODRIG_DEPENDENCIES += zstd
else
MODRIG_CONF_OPTS += --without-zstd
endif

$(eval $(autotools-package))
