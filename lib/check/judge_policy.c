/* What the running kernel forbids, whatever the module holds. */
#include <linux/capability.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"
#include "check/judge.h"
#include "format/name.h"
#include "format/params.h"
#include "format/signature.h"
#include "sys/running.h"

static bool file_has(struct inquiry *inquiry, const char *path, const char *part)
{
	const char *text = inquiry_read(inquiry, path);

	return text && strstr(text, part);
}

bool judge_privilege(struct inquiry *inquiry)
{
	const char *status = inquiry_read(inquiry, "/proc/self/status");
	const char *effective = status ? strstr(status, "CapEff:") : NULL;
	const char *users = inquiry_read(inquiry, "/proc/self/uid_map");

	if (effective && !(strtoull(effective + strlen("CapEff:"), NULL, 16) >> CAP_SYS_MODULE & 1))
		tell(inquiry, "privilege", "run it as root, outside any container",
		     "this process lacks the capability CAP_SYS_MODULE");
	else if (users && !strstr(users, " 4294967295"))
		tell(inquiry, "privilege", "run it as root, outside any container",
		     "this process is in a user namespace, whose root has no say over modules");
	else if (!effective && geteuid() != 0)
		tell(inquiry, "privilege", "run it as root", "this process is not root's");
	else
		return false;
	return true;
}

bool judge_module_support(struct inquiry *inquiry)
{
	char *unused;

	if (file_has(inquiry, "/proc/sys/kernel/modules_disabled", "1"))
		tell(inquiry, "modules-disabled", "only a reboot undoes that",
		     "the sysctl kernel.modules_disabled is 1: no module can be loaded or unloaded");
	else if (running_read("/proc/modules", inquiry->arena, &unused, NULL) == -ENOENT &&
		 inquiry_read(inquiry, "/proc/version"))
		tell(inquiry, "no-module-support", "boot a kernel that has CONFIG_MODULES",
		     "this kernel was built without support for modules");
	else
		return false;
	return true;
}

bool judge_blacklist(struct inquiry *inquiry)
{
	const char *name = inquiry->module;
	const char *cursor = inquiry_read(inquiry, "/proc/cmdline");
	struct param_token token;
	char *names = NULL;

	/* The last one counts, and the words after "--" are not the kernel's. */
	while (cursor && params_next(&cursor, &token)) {
		char *key = arena_copy(inquiry->arena, token.name.data, token.name.size);

		if (!key || (!token.value.data && str_equal(key, "--")))
			break;
		if (token.value.data && name_equal(key, "module_blacklist"))
			names = arena_copy(inquiry->arena, token.value.data, token.value.size);
	}
	while (names) {
		if (str_equal(strsep(&names, ","), name)) {
			tell(inquiry, "kernel-blacklist", "take it out there, and reboot",
			     "%s is named in module_blacklist= on the kernel command line", name);
			return true;
		}
	}
	return false;
}

bool judge_name(struct inquiry *inquiry)
{
	const char *name = inquiry->module;
	enum modrig_state state;

	if (strchr(name, '/') || running_state(name, &state) < 0 || state != MODRIG_STATE_ABSENT ||
	    !running_has_directory(arena_join(inquiry->arena, "/sys/module/", name)))
		return false;
	tell(inquiry, "built-in", "a module cannot replace it",
	     "the kernel has something called %s built in", name);
	return true;
}

bool judge_state(struct inquiry *inquiry)
{
	enum modrig_state state = modrig_state_of(inquiry->module);

	if (state == MODRIG_STATE_LIVE)
		tell(inquiry, "loaded", "to replace it, unload it first",
		     "a module called %s is already loaded", inquiry->module);
	else if (state != MODRIG_STATE_ABSENT)
		tell(inquiry, "busy", "try again when that is over", "%s is just being %sloaded",
		     inquiry->module, state == MODRIG_STATE_GOING ? "un" : "");
	return state != MODRIG_STATE_ABSENT;
}

const char *signature_demand(struct inquiry *inquiry)
{
	const char *lockdown = inquiry_read(inquiry, "/sys/kernel/security/lockdown");

	if (lockdown && strchr(lockdown, '[') && !strstr(lockdown, "[none]"))
		return BY_LOCKDOWN;
	return file_has(inquiry, "/sys/module/module/parameters/sig_enforce", "Y") ? BY_ENFORCEMENT
										   : NULL;
}

void tell_untrusted(struct inquiry *inquiry, const char *signer, const char *demand)
{
	static const char advice[] =
		"sign it with a key that the kernel trusts; with Secure Boot, mokutil enrols yours";

	if (signer)
		tell(inquiry, "untrusted-key", advice,
		     "%s is signed by '%s', whose key is not trusted, and %s", inquiry->module,
		     signer, demand);
	else
		tell(inquiry, "unsigned", advice, "%s is not signed, and %s", inquiry->module,
		     demand);
}

void tell_bad_signature(struct inquiry *inquiry, const char *signer)
{
	tell(inquiry, "bad-signature", "install it again, or sign it after the last change to it",
	     "%s does not match its signature by '%s'", inquiry->module, signer);
}

void tell_damaged_signature(struct inquiry *inquiry, const char *damage)
{
	tell(inquiry, "bad-signature", "install it again", "%s", damage);
}

const char *signer_of(struct modrig_image *image, struct modrig_error *damage)
{
	struct signature signature;

	if (signature_read(&image->contents, &image->arena, &signature, damage) < 0)
		return NULL;
	return signature.present ? signature.signer : NULL;
}
