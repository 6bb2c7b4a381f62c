/* Uses each of giver's symbols, and has no exit function. */
#include <linux/module.h>

extern int gift_plain, gift_gpl, gift_spaced;

static int __init taker_init(void)
{
	pr_info("taker: %d\n", gift_plain + gift_gpl + gift_spaced);
	return 0;
}

module_init(taker_init);
MODULE_IMPORT_NS(GIFTS);
MODULE_DESCRIPTION("Imports symbols");
MODULE_LICENSE("Dual MIT/GPL");
