/* The least that kbuild accepts as a module. */
#include <linux/module.h>

MODULE_DESCRIPTION("Does nothing");
MODULE_LICENSE("Dual MIT/GPL");
