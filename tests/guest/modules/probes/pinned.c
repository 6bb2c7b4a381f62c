/* Holds a reference to itself until anything is written to its parameter "release". */
#include <linux/module.h>

static int release_set(const char *value, const struct kernel_param *parameter)
{
	module_put(THIS_MODULE);
	return 0;
}

static const struct kernel_param_ops release_ops = { .set = release_set };
module_param_cb(release, &release_ops, NULL, 0200);

static int __init pinned_init(void)
{
	__module_get(THIS_MODULE);
	return 0;
}

static void __exit pinned_exit(void)
{
}

module_init(pinned_init);
module_exit(pinned_exit);
MODULE_DESCRIPTION("Is in use until told otherwise");
MODULE_LICENSE("Dual MIT/GPL");
