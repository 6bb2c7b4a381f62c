ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr
AR_FLAGS = cr

# -iquote, because lib/sys and lib/base/limits.h must not shadow system headers.
AM_CPPFLAGS = -include $(top_builddir)/config.h -iquote $(top_srcdir)/lib -iquote $(top_srcdir) \
	$(ZLIB_CFLAGS) $(XZ_CFLAGS) $(ZSTD_CFLAGS)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden -ffunction-sections -fdata-sections \
	$(WARNING_CFLAGS) $(HARDENING_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed,--gc-sections $(HARDENING_LDFLAGS)

# Each folder's local.am adds to these.
bin_PROGRAMS =
sbin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_LIBRARIES =
dist_man_MANS =
dist_doc_DATA = LICENSE NEWS README.md
EXTRA_DIST = CONTRIBUTING.md
CLEANFILES = $(EXTRA_PROGRAMS)
TESTS =
INSTALL_EXEC_HOOKS =
UNINSTALL_HOOKS =

include lib/local.am
include cli/local.am
include modinfo/local.am
include modrig/local.am
include insmod/local.am
include lsmod/local.am
include modprobe/local.am
include rmmod/local.am
include depmod/local.am
include bench/local.am
include completion/local.am
include doc/local.am
include scripts/local.am
include tests/local.am
include tests/faults/local.am

install-exec-hook: $(INSTALL_EXEC_HOOKS)
uninstall-hook: $(UNINSTALL_HOOKS)
.PHONY: $(INSTALL_EXEC_HOOKS) $(UNINSTALL_HOOKS)
