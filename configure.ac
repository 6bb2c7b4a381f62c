AC_PREREQ([2.69])
AC_INIT([modrig], [0.1.0])
AC_CONFIG_SRCDIR([lib/modrig.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar dist-xz no-dist-gzip -Wall])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_MKDIR_P
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
AC_SEARCH_LIBS([pthread_create], [pthread])

# MODRIG_CODEC(OPTION, MACRO, PACKAGE): a decoder that is required unless switched off.
AC_DEFUN([MODRIG_CODEC], [
	AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not decode $1 modules])])
	AS_IF([test "x$with_$1" != xno], [
		PKG_CHECK_MODULES([$2], [$3], [],
			[AC_MSG_ERROR([$3 was not found: install it, or use --without-$1])])
		AC_DEFINE([HAVE_$2], [1], [Define to decode with $3.])
		CODEC_PACKAGES="$CODEC_PACKAGES m4_car(m4_unquote(m4_split([$3])))"
	])
])
MODRIG_CODEC([zlib], [ZLIB], [zlib])
MODRIG_CODEC([xz], [XZ], [liblzma >= 5.0])
MODRIG_CODEC([zstd], [ZSTD], [libzstd >= 1.4.0])
AC_SUBST([CODEC_PACKAGES])
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash.h was not found: install xxHash 0.8 or later])])

AC_ARG_ENABLE([multicall],
	[AS_HELP_STRING([--enable-multicall], [install the tools as links to the modrig program])])

# MODRIG_PART(OPTION, HELP): something that is built unless switched off, as WITH_OPTION tells.
AC_DEFUN([MODRIG_PART], [
	AC_ARG_ENABLE([$1], [AS_HELP_STRING([--disable-$1], [$2])])
	AS_IF([test "x$enable_$1" = xno], [modrig_wanted=0], [modrig_wanted=1])
	AC_DEFINE_UNQUOTED(m4_toupper([WITH_$1]), [$modrig_wanted], [0 with --disable-$1, else 1.])
])
m4_foreach_w([modrig_tool], [depmod insmod lsmod modinfo modprobe rmmod], [
	MODRIG_PART(modrig_tool, [leave out ]modrig_tool)
	AS_CASE([$modrig_wanted$enable_multicall], [1yes], [LINKED_TOOLS="$LINKED_TOOLS modrig_tool"])
	AM_CONDITIONAL(m4_toupper([SEPARATE_]modrig_tool),
		[test "$modrig_wanted" = 1 && test "x$enable_multicall" != xyes])
])
AC_SUBST([LINKED_TOOLS])
MODRIG_PART([commands], [leave out --json, and the commands of modrig but install-links])
MODRIG_PART([diagnosis], [do not look for the cause of a failure to find, load or unload])

# The classic tools must not load libcrypto unasked.
AS_IF([test "x$enable_multicall" = xyes || test "x$enable_commands" = xno],
	[: "${with_crypto=no}"])

# Only the modrig program is linked with it, for `check --cert`.
AC_ARG_WITH([crypto], [AS_HELP_STRING([--without-crypto], [do not verify signatures])])
have_crypto=no
AS_IF([test "x$with_crypto" != xno], [
	PKG_CHECK_MODULES([CRYPTO], [libcrypto >= 1.1.0], [have_crypto=yes],
		[AS_IF([test "x$with_crypto" = xyes], [AC_MSG_ERROR([libcrypto was not found])])])
])
AM_CONDITIONAL([HAVE_CRYPTO], [test "$have_crypto" = yes])

# The kernel and every boot script expect these places, so neither follows --prefix.
AC_ARG_WITH([module-directory],
	[AS_HELP_STRING([--with-module-directory=DIR], [where kernels keep modules @<:@/lib/modules@:>@])],
	[], [with_module_directory=/lib/modules])
AC_DEFINE_UNQUOTED([MODULE_DIRECTORY], ["$with_module_directory"], [Where kernels keep modules.])

# MODRIG_TRY_FLAGS(VARIABLE, FLAGS): add those of FLAGS that build a program without a warning.
AC_DEFUN([MODRIG_TRY_FLAGS], [
	modrig_saved_cflags=$CFLAGS
	for modrig_flag in $2; do
		AC_MSG_CHECKING([whether $CC takes $modrig_flag])
		CFLAGS="$modrig_saved_cflags -Werror $modrig_flag"
		AC_LINK_IFELSE([AC_LANG_SOURCE([[#include <string.h>
			int main(int argc, char **argv) { return (int)strlen(argv[argc - 1]); }]])],
			[AC_MSG_RESULT([yes]); $1="$$1 $modrig_flag"], [AC_MSG_RESULT([no])])
	done
	CFLAGS=$modrig_saved_cflags
	AC_SUBST([$1])
])

WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
-Wmissing-prototypes -Wwrite-strings -Wcast-qual -Wpointer-arith -Wvla"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([hardening],
	[AS_HELP_STRING([--disable-hardening], [leave hardening flags to the toolchain])])
AS_IF([test "x$enable_hardening" != xno], [
	MODRIG_TRY_FLAGS([HARDENING_CFLAGS],
		[-fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2])
	MODRIG_TRY_FLAGS([HARDENING_LDFLAGS], [-Wl,-z,relro,-z,now,-z,noexecstack])
])

# Taking libkmod's place changes what udev and systemd run, so that is never the default.
AC_ARG_ENABLE([replace-libkmod], [AS_HELP_STRING([--enable-replace-libkmod],
	[install libkmod.so.2 as the system's, not in a private folder])])
AS_IF([test "x$enable_replace_libkmod" = xyes], [
	LIBKMOD_PKGCONFIGDIR='${pkgconfigdir}'
], [
	LIBKMOD_FOLDER=/modrig
	LIBKMOD_PKGCONFIGDIR='${libdir}/modrig/pkgconfig'
	LIBKMOD_RPATH='-Wl,-rpath,${libdir}'
])
AC_SUBST([LIBKMOD_FOLDER])
AC_SUBST([LIBKMOD_PKGCONFIGDIR])
AC_SUBST([LIBKMOD_RPATH])
AM_CONDITIONAL([BUILD_LIBKMOD], [test "x$enable_shared" = xyes])

# Only `make check` needs Check.
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_FILES([Makefile lib/libmodrig.pc lib/kmod/libkmod.pc])
AC_OUTPUT
