#include <linux/module.h>

extern int stack_value;
module_param_named(value, stack_value, int, 0);

MODULE_DESCRIPTION("Needs the symbol that base exports");
MODULE_LICENSE("Dual MIT/GPL");
