/*
 * The kernel's rules for loading, applied to what is known. The same judges explain a refusal and
 * predict one. Each tells only what it can show, and returns whether it found a cause.
 */
#pragma once

#include "check/target.h"

/* What the kernel logged about one import. */
struct complaint {
	bool about_crc, lacks_crc;
	const char *name_space; /* Which was not imported, or NULL. */
};

struct trial {
	struct inquiry *inquiry;
	struct target *target;
	const struct subject *subject;
	unsigned flags; /* MODRIG_FORCE_... */

	/* From the kernel's log, which outranks whatever the files suggest. */
	struct table complaints; /* Of struct complaint, by symbol. */
	bool layout_was_refused;
	bool uses_proprietary; /* Which bars it from GPL-only symbols, whatever its licence. */

	/* What could not be judged for lack of facts. */
	bool unsure_of_exports, unsure_of_crcs;
};

/* The file itself and its architecture. */
bool judge_file(struct trial *trial);

/* The layout of struct module, vermagic, and support for live patches. */
bool judge_build(struct trial *trial);

/* Whether the subject lacks version data, so that the kernel takes it only as a forced one. */
bool trial_needs_force(const struct trial *trial);

/* Whether the kernel may have hidden GPL-only symbols from the subject. */
static inline bool trial_is_barred(const struct trial *trial)
{
	return trial->uses_proprietary || subject_is_proprietary(trial->subject);
}

bool judge_imports(struct trial *trial);
bool judge_exports(struct trial *trial);

/* Whether binding @import to the kernel's own @provider is beyond doubt. */
bool import_is_sound(const struct subject *subject, const struct modrig_symbol *import,
		     const struct provider *provider);

/* Tells that @symbols of the subject already belong to @owner, which is NULL for the kernel. */
void tell_duplicate(struct trial *trial, const char *symbols, const char *owner);

/* Tells, as no more than a warning, that its versions leave out @symbols of such an @owner. */
void tell_missing_crcs(struct trial *trial, const char *symbols, const char *owner);

/* The rest ask the running kernel. These two concern every load and unload. */
bool judge_privilege(struct inquiry *inquiry);
bool judge_module_support(struct inquiry *inquiry);

/* Whether the name is in module_blacklist=, or is taken by a built-in or by a module. */
bool judge_blacklist(struct inquiry *inquiry);
bool judge_name(struct inquiry *inquiry);
bool judge_state(struct inquiry *inquiry);

#define BY_LOCKDOWN "the kernel is locked down"
#define BY_ENFORCEMENT "the kernel enforces signatures"

/* Why the kernel wants a trusted signature, as one of the above; or NULL. */
const char *signature_demand(struct inquiry *inquiry);

/* @signer is NULL for an unsigned module. */
void tell_untrusted(struct inquiry *inquiry, const char *signer, const char *demand);
void tell_bad_signature(struct inquiry *inquiry, const char *signer);
void tell_damaged_signature(struct inquiry *inquiry, const char *damage);

/* Who signed the decoded @image; NULL if nobody did, or if *@damage says why it cannot be told. */
const char *signer_of(struct modrig_image *image, struct modrig_error *damage);
