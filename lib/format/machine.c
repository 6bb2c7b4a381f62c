#include "format/machine.h"

#include "base/str.h"

#define MACHINE_LOONGARCH 258 /* Older C libraries lack it. */

enum {
	WIDE = 1,
	BIG = 2
};

static const struct {
	uint16_t number;
	uint8_t form;
	char name[13];
} machines[] = {
	{ EM_X86_64, WIDE, "x86_64" },
	{ EM_386, 0, "i386" },
	{ EM_AARCH64, WIDE, "aarch64" },
	{ EM_AARCH64, WIDE | BIG, "aarch64_be" },
	{ EM_ARM, 0, "arm" },
	{ EM_ARM, BIG, "armeb" },
	{ EM_RISCV, WIDE, "riscv64" },
	{ EM_RISCV, 0, "riscv32" },
	{ EM_S390, WIDE | BIG, "s390x" },
	{ EM_PPC64, WIDE, "ppc64le" },
	{ EM_PPC64, WIDE | BIG, "ppc64" },
	{ EM_PPC, BIG, "ppc" },
	{ EM_MIPS, WIDE, "mips64el" },
	{ EM_MIPS, WIDE | BIG, "mips64" },
	{ EM_MIPS, 0, "mipsel" },
	{ EM_MIPS, BIG, "mips" },
	{ MACHINE_LOONGARCH, WIDE, "loongarch64" },
	{ EM_SPARCV9, WIDE | BIG, "sparc64" },
	{ EM_68K, BIG, "m68k" },
};

const char *machine_of_elf(const struct elf *elf, struct arena *arena)
{
	int form = (elf->is_64 ? WIDE : 0) | (elf->big_endian ? BIG : 0);

	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		if (machines[i].number == elf->machine && machines[i].form == form)
			return machines[i].name;
	}
	return arena_printf(arena, "machine %u", elf->machine);
}

/*
 * A 64-bit kernel gives a 32-bit name, such as "i686" or "armv8l", to a process that asks for it,
 * and MIPS leaves out the byte order. Neither kind is trusted.
 */
const char *machine_of_uname(const char *machine)
{
	if (str_after(machine, "armv") && machine[4] < '8' && str_ends_with(machine, "l"))
		return "arm";
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		if (machines[i].form & WIDE && machines[i].number != EM_MIPS &&
		    str_equal(machine, machines[i].name))
			return machines[i].name;
	}
	return NULL;
}
