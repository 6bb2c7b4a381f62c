/* Fails to initialise, and logs each attempt. */
#include <linux/module.h>

static int error = ENODEV;
module_param(error, int, 0);

static int __init refuser_init(void)
{
	pr_info("refuser: init ran\n");
	return -error;
}

module_init(refuser_init);
MODULE_DESCRIPTION("Never loads");
MODULE_LICENSE("Dual MIT/GPL");
