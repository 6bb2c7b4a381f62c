/* Sleeps in its init function, as a driver does that waits for its hardware. */
#include <linux/delay.h>
#include <linux/module.h>

static int __init sleep_init(void)
{
	msleep(100);
	return 0;
}

static void __exit sleep_exit(void)
{
}

module_init(sleep_init);
module_exit(sleep_exit);
MODULE_DESCRIPTION("Takes 100 ms to initialise");
MODULE_LICENSE("Dual MIT/GPL");
