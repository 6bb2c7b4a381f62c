/* The names of architectures. */
#pragma once

#include "format/elf.h"

/* Such as "x86_64", "arm" or "ppc64le"; "machine 250" for one that Linux is not known to run on. */
const char *machine_of_elf(const struct elf *elf, struct arena *arena);

/* The same name for what uname calls @machine; NULL if that does not settle it. */
const char *machine_of_uname(const char *machine);
