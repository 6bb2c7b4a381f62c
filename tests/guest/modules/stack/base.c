#include <linux/module.h>

int stack_value;
EXPORT_SYMBOL(stack_value);

MODULE_DESCRIPTION("Exports a symbol");
MODULE_LICENSE("Dual MIT/GPL");
