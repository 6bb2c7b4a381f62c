/* Waits in its init function for a second modprobe, which loads sleeper16. */
#include <linux/kmod.h>
#include <linux/module.h>

static int __init asker_init(void)
{
	return request_module("sleeper16") == 0 ? 0 : -EIO;
}

static void __exit asker_exit(void)
{
}

module_init(asker_init);
module_exit(asker_exit);
MODULE_DESCRIPTION("Requests another module while it initialises");
MODULE_LICENSE("Dual MIT/GPL");
