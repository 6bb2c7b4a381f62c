/* Calls request_module() with each name that is written to its parameter. */
#include <linux/kmod.h>
#include <linux/module.h>

static int ask(const char *name, const struct kernel_param *parameter)
{
	return request_module("%s", name) == 0 ? 0 : -ENOENT;
}

static const struct kernel_param_ops ask_ops = { .set = ask };
module_param_cb(name, &ask_ops, NULL, 0200);

MODULE_DESCRIPTION("Asks the kernel for other modules");
MODULE_LICENSE("Dual MIT/GPL");
