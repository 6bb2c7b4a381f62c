/*
 * Small kernel modules, made from a spec: words separated by spaces. Double quotes keep spaces,
 * and \n, \t, \e, \" and \\ are escapes.
 *
 *   KEY=VALUE            a .modinfo record. name, vermagic, license and depends have defaults
 *   needs:A,B            imports A_api and B_api, which every module exports, and sets depends
 *   export:SYMBOL[,gpl][,ns=NAMESPACE][,crc=N]
 *   import:SYMBOL[,weak][,crc=N]
 *   version:SYMBOL,crc=N an entry of the version table alone, as module_layout has
 *   no:WHAT              omits a default: a record, api, this_module, modinfo or symtab
 *   this:NAME            the name in this_module, if it is not the module's
 *   class:32  order:big  machine:N      the default is 64-bit x86
 *   crcs:absolute        export CRCs as before Linux 5.19
 *   exports:flags        one table and __kflagstab, as from Linux 7.1
 *   versions:extended    __version_ext_* in place of __versions
 *   versions:empty       a __versions with no entry, as built without Module.symvers
 *   symbols:stripped     no local symbols
 *   symbols:underscore   one more underscore before each
 *   sections:N           N empty sections before the others
 *   pad:N                N bytes of .text
 *   signature:FILE       a PKCS#7 trailer around FILE's bytes, or around a dummy for "dummy"
 */
#pragma once

#include "tests/support/support.h"

#define TEST_RELEASE "6.1.0-test"
#define TEST_VERMAGIC TEST_RELEASE " SMP mod_unload modversions "

/* Puts the ELF file of the module @name in @out, which is empty. */
void module_make(const char *name, const char *spec, struct text *out);

/* Writes the module that @path names, compressed as its suffix says. */
void module_write(const char *path, const char *spec);

/* The same for each line "PATH SPEC" of @lines, with paths below @directory. */
void modules_write(const char *directory, const char *lines);
