#include <linux/module.h>

MODULE_DESCRIPTION("Needs nothing");
MODULE_LICENSE("Dual MIT/GPL");
