/* Why the kernel refused to load a module: its errno and its log say which judges to ask. */
#include "base/str.h"
#include "check/diagnose.h"
#include "check/judge.h"
#include "check/parameters.h"
#include "sys/kernel_log.h"
#include "sys/running.h"
#include "tree/walk.h"

#define MOST_LINES_SHOWN 10U

struct refusal {
	struct trial trial;
	const struct load_attempt *attempt;
	struct list log;
	const char *vermagic; /* That the kernel said it wants. */
	const char *duplicate, *duplicate_owner;

	/* The last fault that it logged of an import. It lets some pass. */
	const char *suspect;
	struct complaint suspicion;
};

/* What stands between @before and the next of @ends in @line, or NULL. */
static char *between(struct arena *arena, const char *line, const char *before, const char *ends)
{
	const char *start = strstr(line, before);

	if (!start)
		return NULL;
	start += strlen(before);
	return arena_copy(arena, start, strcspn(start, ends));
}

static void suspect(struct refusal *refusal, const char *symbol, struct complaint suspicion)
{
	refusal->suspect = symbol;
	refusal->suspicion = suspicion;
}

/* A fault that counts is followed by "Unknown symbol", whatever it was. */
static void add_complaint(struct refusal *refusal, const char *symbol)
{
	struct arena *arena = refusal->trial.inquiry->arena;
	struct complaint *complaint = arena_new(arena, struct complaint);

	if (!complaint)
		return;
	if (refusal->suspect && str_equal(refusal->suspect, symbol))
		*complaint = refusal->suspicion;
	table_put(arena, &refusal->trial.complaints, symbol, complaint);
}

static void understand(struct refusal *refusal, const char *line)
{
	struct trial *trial = &refusal->trial;
	struct arena *arena = trial->inquiry->arena;
	const char *prefixed = str_after(line, "module ");
	const char *own = str_after(line, trial->subject->name);
	const char *found;

	if (prefixed && (!own || *own != ':'))
		own = str_after(prefixed, trial->subject->name);
	if (!own || *own != ':')
		return;
	if ((found = between(arena, own, "about version of symbol ", " "))) {
		trial->layout_was_refused |= str_equal(found, "module_layout");
		suspect(refusal, found, (struct complaint){ .about_crc = true });
	} else if ((found = between(arena, own, "no symbol version for ", " "))) {
		suspect(refusal, found, (struct complaint){ .lacks_crc = true });
	} else if ((found = between(arena, own, "uses symbol (", ")"))) {
		suspect(refusal, found,
			(struct complaint){ .name_space = between(arena, own, "namespace ", ",") });
	} else if ((found = between(arena, own, "Unknown symbol ", " "))) {
		add_complaint(refusal, found);
	} else if (strstr(own, "from proprietary module")) {
		trial->uses_proprietary = true;
	} else if ((found = between(arena, own, "' should be '", "'"))) {
		refusal->vermagic = found;
	} else if ((found = between(arena, own, "duplicate symbol ", " "))) {
		refusal->duplicate = found;
		refusal->duplicate_owner = between(arena, own, "owned by ", ")");
	} else if (strstr(own, "section size must match")) {
		trial->layout_was_refused = true;
	}
}

/* @demand is why the kernel wants a signature, if it is known to. */
static bool explain_signature(struct refusal *refusal, const char *demand)
{
	const struct load_attempt *attempt = refusal->attempt;
	struct inquiry *inquiry = refusal->trial.inquiry;
	struct modrig_error damage = { 0 };
	const char *signer = signer_of(attempt->image, &damage);
	bool is_rejected = attempt->code == EKEYREJECTED;

	if (damage.code)
		tell_damaged_signature(inquiry, damage.message);
	else if (attempt->code == EBADMSG || (!demand && !is_rejected))
		return false;
	else if (signer && attempt->flags & FORCE_FLAGS)
		tell(inquiry, "unsigned", "do not force it", "forcing makes %s count as unsigned",
		     inquiry->module);
	else if (kernel_log_has(&refusal->log, "unsupported crypto is rejected"))
		tell(inquiry, "unsupported-signature",
		     "sign it with the hash and the type of key that the kernel's own modules have",
		     "the kernel lacks an algorithm that the signature of %s needs",
		     inquiry->module);
	else if (is_rejected && kernel_log_has(&refusal->log, "Module hash "))
		tell(inquiry, "revoked", "install a newer one",
		     "this build of %s has been revoked: its hash is on the kernel's blacklist",
		     inquiry->module);
	else if (!signer ||
		 (demand && (!is_rejected || kernel_log_has(&refusal->log, " is rejected"))))
		tell_untrusted(inquiry, signer, demand ? demand : "the kernel may require that");
	else if (attempt->log >= 0)
		tell_bad_signature(inquiry, signer);
	else
		tell(inquiry, "signature", "dmesg tells which",
		     "either the kernel does not trust '%s', or %s was changed after it was signed",
		     signer, inquiry->module);
	return true;
}

static bool explain_forbidden(struct refusal *refusal)
{
	struct inquiry *inquiry = refusal->trial.inquiry;

	if (kernel_log_has(&refusal->log, "unsigned module loading is restricted"))
		return explain_signature(refusal, BY_LOCKDOWN);
	if (judge_blacklist(inquiry))
		return true;
	if (kernel_log_has(&refusal->log, "module parameters is restricted")) {
		tell(inquiry, "lockdown", "leave out parameters such as io and irq",
		     BY_LOCKDOWN ", and takes no parameter that sets hardware addresses");
		return true;
	}

	const char *demand = signature_demand(inquiry);
	struct modrig_error damage;

	return demand && !signer_of(refusal->attempt->image, &damage) &&
	       explain_signature(refusal, demand);
}

static bool explain_format(struct refusal *refusal)
{
	struct trial *trial = &refusal->trial;
	struct target *target = trial->target;
	struct list files = { 0 };

	if (refusal->duplicate && refusal->duplicate_owner) {
		tell_duplicate(trial, refusal->duplicate,
			       str_equal(refusal->duplicate_owner, "kernel")
				       ? NULL
				       : refusal->duplicate_owner);
		return true;
	}
	walk_modules(target->tree->directory, NULL, &(struct reporter){ 0 }, target->arena, &files,
		     NULL);
	target_sample(target, &files);
	if (refusal->vermagic) {
		/* It got that far, so its layout was accepted whatever the files say. */
		target->build = (struct build){ .vermagic = refusal->vermagic };
		target->vermagic_is_logged = true;
	}
	if (judge_file(trial) || judge_build(trial))
		return true;
	target_add_running(target);
	if (judge_exports(trial))
		return true;
	if (kernel_log_has(&refusal->log, "no symbol version for module_layout"))
		tell_missing_crcs(trial, "module_layout", NULL);
	else if (trial->flags & FORCE_FLAGS || trial_needs_force(trial))
		tell(trial->inquiry, "forced", NULL,
		     "only a kernel with CONFIG_MODULE_FORCE_LOAD loads a module without checking its "
		     "version; this one may lack that");
	return false;
}

static bool explain_imports(struct refusal *refusal)
{
	struct trial *trial = &refusal->trial;

	/* The kernel logs every import that it cannot bind. */
	if (refusal->attempt->log >= 0 && !trial->complaints.count)
		return false;
	/* The list is megabytes long, and the log leaves open only whether a symbol is GPL-only. */
	if (!trial->complaints.count || trial_is_barred(trial))
		target_add_running(trial->target);
	/* Without /proc it is not known what is loaded. */
	trial->target->files_are_present =
		!trial->complaints.count && !inquiry_read(trial->inquiry, "/proc/modules");
	return judge_imports(trial) && !trial->unsure_of_exports;
}

static bool explain_code(struct refusal *refusal)
{
	struct trial *trial = &refusal->trial;
	struct inquiry *inquiry = trial->inquiry;

	switch (refusal->attempt->code) {
	case EPERM:
		return explain_forbidden(refusal);
	case EKEYREJECTED:
	case ENOKEY:
	case EBADMSG:
		return explain_signature(refusal, kernel_log_has(&refusal->log, " is rejected")
							  ? BY_ENFORCEMENT
							  : signature_demand(inquiry));
	case ENOEXEC:
		return explain_format(refusal);
	case EEXIST:
	case EBUSY:
		return judge_state(inquiry);
	case ETXTBSY:
		tell(inquiry, "being-written", "try again when it is complete",
		     "%s is open for writing", trial->subject->path);
		return true;
	case ENOENT:
		return explain_imports(refusal);
	case EINVAL:
		return explain_imports(refusal) || judge_name(inquiry);
	default:
		return false;
	}
}

/* With no rule shown to be broken, what is left is the log and the module's own code. */
static void tell_remainder(struct refusal *refusal)
{
	struct inquiry *inquiry = refusal->trial.inquiry;
	int code = refusal->attempt->code;
	size_t count = refusal->log.count;

	for (size_t i = count > MOST_LINES_SHOWN ? count - MOST_LINES_SHOWN : 0; i < count; i++) {
		const char *line = refusal->log.items[i];

		if (!strstr(line, "taints kernel") && !strstr(line, "tainting kernel"))
			tell(inquiry, "kernel-log", NULL, "the kernel logged meanwhile: %s", line);
	}
	/* The kernel's loader has no use for these two. */
	if (code == ENODEV || code == ENXIO)
		tell(inquiry, "no-device",
		     "check that the hardware is there, enabled, and not taken by another driver",
		     "%s itself declined: it found no device or feature that it can use",
		     inquiry->module);
	else if (code != ENOEXEC && !refusal->trial.complaints.count)
		tell(inquiry, "unexplained",
		     code == EPERM || code == EACCES ? "or a security policy's: see the audit log"
		     : refusal->attempt->log < 0     ? "see dmesg"
						     : NULL,
		     "no cause was found in the file; the error may be %s's own, from its start-up",
		     inquiry->module);
	else if (!inquiry->told)
		tell(inquiry, "unexplained", "see dmesg", "no cause was found in the file");
}

static void explain(struct refusal *refusal)
{
	struct trial *trial = &refusal->trial;
	struct inquiry *inquiry = trial->inquiry;
	const struct load_attempt *attempt = refusal->attempt;

	if (attempt->code == EPERM && judge_privilege(inquiry))
		return;
	if ((attempt->code == EPERM || attempt->code == ENOSYS) && judge_module_support(inquiry))
		return;
	if (attempt->code == ENOSYS && !inquiry_read(inquiry, "/proc/modules")) {
		tell(inquiry, "no-module-support", NULL,
		     "the kernel lacks support for modules, or a sandbox hides it");
		return;
	}
	if (trial->subject->flaw && !str_equal(trial->subject->flaw_kind, "unreadable")) {
		judge_file(trial);
		return;
	}
	LIST_EACH(const char *, line, &refusal->log)
		understand(refusal, line);
	if (attempt->code != ENOEXEC && attempt->code != EEXIST && attempt->code != EPERM &&
	    attempt->code != EKEYREJECTED && !trial->complaints.count &&
	    parameters_explain(inquiry->tree, attempt, &refusal->log))
		return;
	if (trial->subject->flaw || !explain_code(refusal))
		tell_remainder(refusal);
}

/* For the smallest builds: the kernel's own words. */
static void tell_log_alone(struct modrig_tree *tree, const struct load_attempt *attempt,
			   const struct list *log)
{
	const struct modrig_finding finding = { .level = MODRIG_LEVEL_NOTE,
						.kind = "kernel-log",
						.module = attempt->step->name };

	for (size_t i = 0; i < log->count && i < MOST_LINES_SHOWN; i++)
		report(&tree->reporter, finding, "the kernel logged meanwhile: %s",
		       (const char *)log->items[i]);
}

void diagnose_load(struct modrig_tree *tree, const struct load_attempt *attempt)
{
	struct arena arena = { 0 };
	struct subject subject;
	struct refusal refusal = { .attempt = attempt };

	kernel_log_read(attempt->log, &arena, &refusal.log);
	if (!WITH_DIAGNOSIS) {
		tell_log_alone(tree, attempt, &refusal.log);
		arena_release(&arena);
		return;
	}
	subject_read(attempt->image, &subject);

	struct inquiry inquiry = inquiry_after_failure(tree, &arena, subject.name);
	struct target target = target_begin(tree, &arena, true);

	refusal.trial = (struct trial){
		.inquiry = &inquiry, .target = &target, .subject = &subject, .flags = attempt->flags
	};
	explain(&refusal);
	arena_release(&arena);
}
