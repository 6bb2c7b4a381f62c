/* Calls into the C++ archive, and shows the result as the parameter "sum". */
#include <linux/module.h>

int sum_of_squares(int last);

static int sum;
module_param(sum, int, 0444);

static int __init joined_init(void)
{
	sum = sum_of_squares(10);
	return 0;
}

static void __exit joined_exit(void)
{
}

module_init(joined_init);
module_exit(joined_exit);
MODULE_DESCRIPTION("Joins C and C++");
MODULE_LICENSE("Dual MIT/GPL");
