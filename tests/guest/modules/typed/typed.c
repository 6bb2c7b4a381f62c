/* Has a parameter of every standard type, and shows in sysfs what each was set to. */
#include <linux/module.h>
#include <linux/string.h>

#define PARAMETER(c_type, type) \
	static c_type a_##type; \
	module_param(a_##type, type, 0644)

PARAMETER(unsigned char, byte);
PARAMETER(short, short);
PARAMETER(unsigned short, ushort);
PARAMETER(int, int);
PARAMETER(unsigned int, uint);
PARAMETER(long, long);
PARAMETER(unsigned long, ulong);
PARAMETER(unsigned long long, ullong);
PARAMETER(unsigned int, hexint);
PARAMETER(bool, bool);
PARAMETER(bool, invbool);
PARAMETER(int, bint);
PARAMETER(bool, bool_enable_only);

static char *a_charp = "unset";
module_param(a_charp, charp, 0644);
MODULE_PARM_DESC(a_charp, "Any text");

static char a_string[32] = "unset";
module_param_string(a_string, a_string, sizeof(a_string), 0644);

#define ARRAY(c_type, type)       \
	static c_type type##s[3]; \
	static int type##_count;  \
	module_param_array(type##s, type, &type##_count, 0644)

ARRAY(int, int);
ARRAY(bool, bool);
ARRAY(char *, charp);

static int fixed;
module_param(fixed, int, 0444);

static int hidden;
module_param(hidden, int, 0);

static int set_mode(const char *value, const struct kernel_param *parameter)
{
	return sysfs_streq(value, "auto") ? 0 : param_set_bool(value, parameter);
}

static const struct kernel_param_ops mode_ops = { .set = set_mode, .get = param_get_bool };

/* It has no record in .modinfo. */
static bool callback;
module_param_cb(callback, &mode_ops, &callback, 0);

/* Its record understates what it takes. */
static bool mode;
module_param_cb(mode, &mode_ops, &mode, 0644);
__MODULE_PARM_TYPE(mode, "bool");

MODULE_PARM_DESC(removed, "Describes a parameter that does not exist");

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "old."
static int prefixed;
module_param(prefixed, int, 0444);

MODULE_DESCRIPTION("Takes parameters of every type");
MODULE_LICENSE("Dual MIT/GPL");
