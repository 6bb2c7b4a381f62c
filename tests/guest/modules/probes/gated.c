/* Stays in its init function until 1 is written to its parameter "open". */
#include <linux/delay.h>
#include <linux/module.h>

static bool open;
module_param(open, bool, 0644);

static int __init gated_init(void)
{
	while (!READ_ONCE(open))
		msleep(20);
	return 0;
}

static void __exit gated_exit(void)
{
}

module_init(gated_init);
module_exit(gated_exit);
MODULE_DESCRIPTION("Initialises when told to");
MODULE_LICENSE("Dual MIT/GPL");
