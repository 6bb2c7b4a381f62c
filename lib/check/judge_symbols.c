/* Whether a module's imports can be bound, and its exports added. */
#include "base/str.h"
#include "base/text.h"
#include "check/judge.h"
#include "format/records.h"

#define ADVICE_TOGETHER "rebuild it against the headers and Module.symvers of what is installed"
#define GROUP_BYTES 900 /* Longer lists of symbols go on in another finding. */

enum fault {
	FAULT_UNKNOWN,
	FAULT_RUNTIME,
	FAULT_NOT_INSTALLED,
	FAULT_NOT_LOADED,
	FAULT_OUTDATED,
	FAULT_CRC,
	FAULT_NO_CRC,
	FAULT_NAMESPACE,
	FAULT_GPL_ONLY,
	FAULT_PROPRIETARY,
	FAULT_DUPLICATE,
};

/* The symbols that have one fault in common, and one party: a module or a namespace. */
struct group {
	enum fault fault;
	const char *party;
	struct text symbols;
};

struct faults {
	struct trial *trial;
	struct arena *arena;
	struct list groups;
	struct table open_groups;
};

static void add_fault(struct faults *faults, enum fault fault, const char *party,
		      const char *symbol)
{
	const char *key = arena_printf(faults->arena, "%d%s", (int)fault, party ? party : "");
	struct group *group = key ? table_get(&faults->open_groups, key) : NULL;

	if (!group || group->symbols.size > GROUP_BYTES) {
		group = arena_new(faults->arena, struct group);
		if (!list_add(faults->arena, &faults->groups, group))
			return;
		*group = (struct group){ .fault = fault, .party = party };
		table_put(faults->arena, &faults->open_groups, key, group);
	}
	if (symbol)
		text_add_word(&group->symbols, ", ", symbol);
}

void tell_duplicate(struct trial *trial, const char *symbols, const char *owner)
{
	tell(trial->inquiry, "duplicate-export",
	     owner ? "only one of the two can be loaded at a time"
		   : "rename the export, or do without the module if the kernel has it built in",
	     "%s exports what %s already exports: %s", trial->subject->name,
	     owner ? owner : "the kernel", symbols);
}

/* Debian's kernels refuse such a module. Mainline only logs it. */
void tell_missing_crcs(struct trial *trial, const char *symbols, const char *owner)
{
	struct inquiry *inquiry = trial->inquiry;
	enum modrig_level level = inquiry->level;

	if (level == MODRIG_LEVEL_ERROR)
		inquiry->level = MODRIG_LEVEL_WARNING;
	tell(inquiry, "missing-version",
	     owner ? "rebuild it with that module's Module.symvers in KBUILD_EXTRA_SYMBOLS"
		   : ADVICE_TOGETHER,
	     "%s has no CRC for these symbols of %s, which some kernels refuse: %s",
	     trial->subject->name, owner ? owner : "the kernel", symbols);
	inquiry->level = level;
}

static void tell_group(struct trial *trial, const struct group *group, const char *symbols)
{
	struct inquiry *inquiry = trial->inquiry;
	const struct subject *subject = trial->subject;
	const char *name = subject->name;
	const char *party = group->party ? group->party : "the kernel";

	switch (group->fault) {
	case FAULT_UNKNOWN:
		tell(inquiry, "unknown-symbol",
		     "install the module that provides them and run depmod, or rebuild this one",
		     "%s needs symbols that neither the kernel nor a known module exports: %s",
		     name, symbols);
		break;
	case FAULT_RUNTIME:
		tell(inquiry, "runtime-symbol",
		     "define them in the module, on top of kernel functions such as kmalloc",
		     "%s calls a C library or language runtime, which the kernel lacks: %s", name,
		     symbols);
		break;
	case FAULT_NOT_INSTALLED:
		tell(inquiry, "provider-missing", "install that module and run depmod",
		     "%s needs %s, which is not installed, for: %s", name, party, symbols);
		break;
	case FAULT_NOT_LOADED:
		tell(inquiry, "provider-not-loaded",
		     arena_join(inquiry->arena, "load ", party,
				" first, or use modprobe (if that leaves it out, run depmod)"),
		     "%s needs %s, which is not loaded, for: %s", name, party, symbols);
		break;
	case FAULT_OUTDATED:
		tell(inquiry, "provider-outdated", "unload that and load it again, or reboot",
		     "%s needs what the installed %s exports, but the loaded one does not: %s",
		     name, party, symbols);
		break;
	case FAULT_CRC:
		tell(inquiry, "symbol-version", ADVICE_TOGETHER,
		     "%s and %s disagree about the version of: %s", name, party, symbols);
		break;
	case FAULT_NO_CRC:
		tell_missing_crcs(trial, symbols, group->party);
		break;
	case FAULT_NAMESPACE:
		tell(inquiry, "namespace", "add MODULE_IMPORT_NS to its source, and rebuild it",
		     "%s does not import the namespace %s, but uses: %s", name, party, symbols);
		break;
	case FAULT_GPL_ONLY:
		tell(inquiry, "gpl-only", "get a version of it that is meant for this kernel",
		     "%s has the licence '%s', so it may not use the GPL-only: %s", name,
		     subject->license ? subject->license : "unspecified", symbols);
		break;
	case FAULT_PROPRIETARY:
		tell(inquiry, "proprietary-provider", "one module may not use both kinds",
		     "%s uses GPL-only symbols, and also these of the proprietary %s: %s", name,
		     party, symbols);
		break;
	case FAULT_DUPLICATE:
		tell_duplicate(trial, symbols, group->party);
		break;
	}
}

static bool tell_faults(struct faults *faults)
{
	LIST_EACH(struct group *, group, &faults->groups) {
		tell_group(faults->trial, group, text_string(&group->symbols));
		text_release(&group->symbols);
	}
	return faults->groups.count > 0;
}

static bool is_runtime_symbol(const char *name)
{
	static const char names[] =
		"malloc\0calloc\0realloc\0free\0abort\0exit\0printf\0fprintf\0puts\0__errno_location\0"
		"_Zn*\0_Zd*\0__cxa_*\0__gxx_*\0_Unwind_*\0pthread_*";
	struct bytes rest = { (const uint8_t *)names, sizeof(names) };

	for (const char *known; (known = records_next(&rest));) {
		size_t length = strcspn(known, "*");

		if (strncmp(name, known, length) == 0 && (known[length] || !name[length]))
			return true;
	}
	return false;
}

/* The kernel's loader supplies these itself. */
static bool is_linker_symbol(const char *name)
{
	return str_equal(name, "_GLOBAL_OFFSET_TABLE_") || name[0] == '.' || name[0] == '$';
}

static bool crcs_differ(const struct modrig_symbol *import, const struct modrig_symbol *export)
{
	return import->has_crc && export->has_crc && import->crc != export->crc;
}

static bool lacks_crc(const struct subject *subject, const struct modrig_symbol *import,
		      const struct modrig_symbol *export)
{
	return subject->has_versions && export->has_crc && !import->has_crc;
}

/* A "module:" namespace names its users, and is not imported. */
static bool lacks_namespace(const struct subject *subject, const struct modrig_symbol *export)
{
	return export->name_space && !str_after(export->name_space, "module:") &&
	       !list_has_string(&subject->namespaces, export->name_space);
}

bool import_is_sound(const struct subject *subject, const struct modrig_symbol *import,
		     const struct provider *provider)
{
	const struct modrig_symbol *export = provider->symbol;

	return !provider->owner && (!import->has_crc || export->has_crc) &&
	       !crcs_differ(import, export) && !lacks_crc(subject, import, export) &&
	       !lacks_namespace(subject, export) &&
	       !(export->gpl_only && subject_is_proprietary(subject));
}

static void add_crc_fault(struct faults *faults, const struct modrig_symbol *import,
			  const struct provider *provider)
{
	add_fault(faults, FAULT_CRC, provider ? provider->owner : NULL,
		  provider && crcs_differ(import, provider->symbol)
			  ? arena_printf(faults->arena, "%s (CRC 0x%08x, not 0x%08x)", import->name,
					 import->crc, provider->symbol->crc)
			  : arena_printf(faults->arena, "%s (CRC 0x%08x)", import->name,
					 import->crc));
}

static void judge_binding(struct faults *faults, const struct modrig_symbol *import,
			  const struct provider *provider)
{
	struct trial *trial = faults->trial;
	const struct modrig_symbol *export = provider->symbol;
	bool crcs_count = !(trial->flags & MODRIG_FORCE_MODVERSIONS);

	if (export->gpl_only && subject_is_proprietary(trial->subject)) {
		if (!import->weak)
			add_fault(faults, FAULT_GPL_ONLY, NULL, import->name);
	} else if (crcs_count && crcs_differ(import, export)) {
		add_crc_fault(faults, import, provider);
	} else if (lacks_namespace(trial->subject, export) && !trial->target->ignores_namespaces) {
		add_fault(faults, FAULT_NAMESPACE, export->name_space, import->name);
	} else if (crcs_count && lacks_crc(trial->subject, import, export)) {
		add_fault(faults, FAULT_NO_CRC, provider->owner, import->name);
	}
	trial->unsure_of_crcs |= import->has_crc && !export->has_crc;
}

static void judge_import(struct faults *faults, const struct modrig_symbol *import,
			 const struct provider *provider)
{
	struct trial *trial = faults->trial;
	const struct complaint *complaint = table_get(&trial->complaints, import->name);

	if (trial->complaints.count && !complaint)
		return;
	if (complaint && complaint->about_crc) {
		add_crc_fault(faults, import, provider);
	} else if (complaint && complaint->lacks_crc) {
		add_fault(faults, FAULT_NO_CRC, provider ? provider->owner : NULL, import->name);
	} else if (complaint && complaint->name_space) {
		add_fault(faults, FAULT_NAMESPACE, complaint->name_space, import->name);
	} else if (provider && target_has(trial->target, provider)) {
		bool is_barred = provider->is_proprietary || trial_is_barred(trial);

		if (complaint && provider->has_file && !is_barred)
			add_fault(faults, FAULT_OUTDATED, provider->owner, import->name);
		else
			judge_binding(faults, import, provider);
	} else if (import->weak || is_linker_symbol(import->name)) {
		return;
	} else if (provider) {
		add_fault(faults, provider->has_file ? FAULT_NOT_LOADED : FAULT_NOT_INSTALLED,
			  provider->owner, import->name);
		judge_binding(faults, import, provider);
	} else if (trial->target->knows_exports || (complaint && !trial_is_barred(trial))) {
		add_fault(faults, is_runtime_symbol(import->name) ? FAULT_RUNTIME : FAULT_UNKNOWN,
			  NULL, import->name);
	} else {
		trial->unsure_of_exports = true;
	}
}

bool judge_imports(struct trial *trial)
{
	struct faults faults = { .trial = trial, .arena = trial->inquiry->arena };
	const struct subject *subject = trial->subject;
	struct list from_proprietary = { 0 };
	bool uses_gpl_only = subject->uses_gpl_only;

	LIST_EACH(const struct modrig_symbol *, import, &subject->imports) {
		const struct provider *provider = target_provider(trial->target, import);

		judge_import(&faults, import, provider);
		if (provider && provider->is_proprietary)
			list_add(faults.arena, &from_proprietary, provider);
		uses_gpl_only |= provider && provider->symbol->gpl_only;
	}
	LIST_EACH(const struct provider *, provider, &from_proprietary) {
		if (uses_gpl_only && !subject_is_proprietary(subject))
			add_fault(&faults, FAULT_PROPRIETARY, provider->owner,
				  provider->symbol->name);
	}
	return tell_faults(&faults);
}

bool judge_exports(struct trial *trial)
{
	struct faults faults = { .trial = trial, .arena = trial->inquiry->arena };
	const struct target *target = trial->target;

	LIST_EACH(const struct modrig_symbol *, export, &trial->subject->exports) {
		const struct provider *rival = table_get(&target->providers, export->name);

		/* Two modules in a tree may export one name, so long as only one is loaded. */
		while (rival && rival->owner &&
		       (str_equal(rival->owner, trial->subject->name) ||
			!table_get(&target->present, rival->owner)))
			rival = rival->next;
		if (rival)
			add_fault(&faults, FAULT_DUPLICATE, rival->owner, export->name);
	}
	return tell_faults(&faults);
}
