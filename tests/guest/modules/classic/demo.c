/* Shows in sysfs what its parameters were set to. */
#include <linux/module.h>

static int dolphin;
module_param(dolphin, int, 0444);
MODULE_PARM_DESC(dolphin, "How many dolphins");

static int bobcat;
module_param(bobcat, int, 0444);
MODULE_PARM_DESC(bobcat, "How many bobcats");

static char *motto = "";
module_param(motto, charp, 0444);
MODULE_PARM_DESC(motto, "Any text");

MODULE_DESCRIPTION("Takes parameters");
MODULE_LICENSE("Dual MIT/GPL");
