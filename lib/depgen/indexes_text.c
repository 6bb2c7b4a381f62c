#include <stdlib.h>

#include "base/str.h"
#include "depgen/indexes.h"
#include "format/records.h"

struct device {
	const char *node;
	char type; /* 'c' or 'b', once the numbers are known. */
	unsigned long major, minor;
};

static void add_line(struct text *out, const char *start, const char *first, const char *second)
{
	size_t lengths[] = { strlen(start), strlen(first), strlen(second) };
	size_t size = lengths[0] + lengths[1] + lengths[2] + 2;
	char *at = text_reserve(out, size);

	if (!at)
		return;
	at = mempcpy(mempcpy(at, start, lengths[0]), first, lengths[1]);
	*at++ = ' ';
	at = mempcpy(at, second, lengths[2]);
	*at = '\n';
	out->size += size;
}

int draft_dep(struct draft *draft)
{
	LIST_EACH(const struct depgen_module *, module, &draft->run->modules) {
		text_add(&draft->contents, module->line);
		text_add_char(&draft->contents, '\n');
	}
	return 0;
}

int draft_alias(struct draft *draft)
{
	text_add(&draft->contents, "# Aliases extracted from modules themselves.\n");
	LIST_EACH(const struct depgen_module *, module, &draft->run->modules) {
		struct bytes aliases = facts_part(module->facts, FACT_ALIASES);

		for (const char *alias; (alias = records_next(&aliases));)
			add_line(&draft->contents, "alias ", alias, module->name);
	}
	return 0;
}

static int add_rules(struct draft *draft, enum fact part, const char *start)
{
	LIST_EACH(const struct depgen_module *, module, &draft->run->modules) {
		struct bytes rules = facts_part(module->facts, part);

		for (const char *rule; (rule = records_next(&rules));)
			add_line(&draft->contents, start, module->name, rule);
	}
	return 0;
}

int draft_softdep(struct draft *draft)
{
	text_add(&draft->contents, "# Soft dependencies extracted from modules themselves.\n");
	return add_rules(draft, FACT_SOFTDEPS, "softdep ");
}

int draft_weakdep(struct draft *draft)
{
	text_add(&draft->contents, "# Weak dependencies extracted from modules themselves.\n");
	return add_rules(draft, FACT_WEAKDEPS, "weakdep ");
}

int draft_symbols(struct draft *draft)
{
	text_add(&draft->contents, "# Aliases for symbols, used by symbol_request().\n");
	LIST_EACH(const struct depgen_export *, export, &draft->run->exports) {
		if (!export->is_displaced)
			add_line(&draft->contents, "alias symbol:", export->symbol.name,
				 export->module->name);
	}
	return 0;
}

static bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

/* Takes "MAJOR-MINOR" if both are literal. */
static void take_numbers(struct device *device, char type, const char *text)
{
	char *end;

	if (!text || !is_digit(text[0]))
		return;

	unsigned long major = strtoul(text, &end, 10);

	if (end[0] == '-' && is_digit(end[1]))
		*device = (struct device){ device->node, type, major, strtoul(end + 1, NULL, 10) };
}

static struct device find_device(const struct depgen_module *module)
{
	struct bytes aliases = facts_part(module->facts, FACT_ALIASES);
	struct device device = { 0 };

	for (const char *alias;
	     !(device.node && device.type) && (alias = records_next(&aliases));) {
		if (alias[0] == 'c')
			take_numbers(&device, 'c', str_after(alias, "char-major-"));
		else if (alias[0] == 'b')
			take_numbers(&device, 'b', str_after(alias, "block-major-"));
		else if (alias[0] == 'd' && str_after(alias, "devname:"))
			device.node = str_after(alias, "devname:");
	}
	return device;
}

/* The node is made as root, so it must be one word and stay below /dev. */
static bool is_safe_node(const char *node)
{
	return *node && text_is_plain(node, " \t") && !strstr(node, "..");
}

int draft_devname(struct draft *draft)
{
	LIST_EACH(const struct depgen_module *, module, &draft->run->modules) {
		struct device device = find_device(module);

		if (!device.node)
			continue;
		if (!device.type || !is_safe_node(device.node)) {
			depgen_report(&draft->reporter, ERROR, "bad-devname", module->name,
				      "ignoring the devname '%s' of module %s: %s", device.node,
				      module->name,
				      device.type ? "it is not a plain path below /dev"
						  : "no alias gives its major and minor numbers");
			continue;
		}
		if (!draft->contents.size)
			text_add(&draft->contents,
				 "# Device nodes to trigger on-demand module loading.\n");
		text_printf(&draft->contents, "%s %s %c%lu:%lu\n", module->name, device.node,
			    device.type, device.major, device.minor);
	}
	return 0;
}
