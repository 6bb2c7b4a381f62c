/* Exports a symbol of each kind. */
#include <linux/module.h>

int gift_plain;
EXPORT_SYMBOL(gift_plain);

int gift_gpl;
EXPORT_SYMBOL_GPL(gift_gpl);

int gift_spaced;
EXPORT_SYMBOL_NS(gift_spaced, GIFTS);

MODULE_DESCRIPTION("Exports symbols");
MODULE_LICENSE("Dual MIT/GPL");
