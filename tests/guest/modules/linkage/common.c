/* Has the kind of variable that old compilers made without -fno-common. */
#include <linux/module.h>

int tentative __attribute__((common));

MODULE_DESCRIPTION("Never loads");
MODULE_LICENSE("Dual MIT/GPL");
