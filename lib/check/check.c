/* Whether modules would load: the judges, asked in the kernel's order. */
#include "check/check.h"

#include <fcntl.h>

#include "base/options.h"
#include "base/pool.h"
#include "base/str.h"
#include "check/parameters.h"

/* Keeps findings, each with the file that it is about. */
struct record {
	struct findings findings;
	const char *path;
};

static void record_finding(void *data, const struct modrig_finding *finding)
{
	struct record *record = data;
	struct modrig_finding placed = *finding;

	if (record->path && !placed.origin.file) {
		const char *rest = str_after(placed.message, record->path);

		placed.origin.file = record->path;
		if (rest && str_after(rest, ": "))
			placed.message = rest + 2;
	}
	findings_keep(&record->findings, &placed);
}

static void judge_signature(struct check *check, const struct candidate *candidate)
{
	struct inquiry *inquiry = &check->inquiry;
	const char *demand = check->signature_demand;

	if (check->ignores_signatures && !demand)
		return;
	if (candidate->signature_damage)
		tell_damaged_signature(inquiry, candidate->signature_damage);
	else if (!demand && !check->knows_configuration && !check->target.is_running)
		check_cannot_verify(check, "whether the kernel demands signatures: its "
					   "configuration was not found");
	else if (demand && candidate->signer && !check->options.verify)
		check_cannot_verify(check, "that signatures are good and their keys trusted: that "
					   "takes the kernel's certificate");
	else if (demand && (!candidate->signer || candidate->trust == MODRIG_TRUST_UNKNOWN_KEY))
		tell_untrusted(inquiry, candidate->signer, demand);
	else if (demand && candidate->trust == MODRIG_TRUST_MISMATCH)
		tell_bad_signature(inquiry, candidate->signer);
}

static void judge_unversioned(struct check *check, struct trial *trial)
{
	const struct subject *subject = trial->subject;
	struct inquiry inquiry = check->inquiry;

	if (subject->has_versions && !subject->has_layout_crc && check->target.build.has_layout_crc)
		tell_missing_crcs(trial, "module_layout", NULL);
	if (!trial_needs_force(trial))
		return;
	if (!check->cannot_force)
		inquiry.level = MODRIG_LEVEL_WARNING;
	tell(&inquiry, "forced", "build it with the kernel's own build system and Module.symvers",
	     "%s has no %s, so it loads only on a kernel with CONFIG_MODULE_FORCE_LOAD%s",
	     subject->name, subject->vermagic ? "symbol versions" : "vermagic",
	     check->cannot_force ? ", which this one lacks" : ", which it taints");
}

/* The kernel ignores an unknown name, and refuses a bad value. */
static void judge_settings(const struct inquiry *inquiry, const struct candidate *candidate)
{
	const struct modrig_settings *settings = &candidate->step->settings;
	struct param_judge judge = { .reporter = inquiry->reporter,
				     .arena = inquiry->arena,
				     .module = inquiry->module };
	struct modrig_image image = { 0 };
	bool is_read = settings->count &&
		       image_open(&image, AT_FDCWD, candidate->path, NULL) == 0 &&
		       declarations_read(&image, &judge.declared, NULL) == 0;

	for (size_t i = 0; is_read && i < settings->count; i++) {
		const struct modrig_setting *setting = settings->items[i];

		judge.level = declarations_find(&judge.declared, judge.arena, setting->name)
				      ? inquiry->level
				      : MODRIG_LEVEL_WARNING;
		parameters_judge(&judge, setting);
	}
	image_release(&image);
}

static void note_doubts(struct check *check, const struct trial *trial)
{
	const struct subject *subject = trial->subject;
	struct inquiry inquiry = check->inquiry;

	if (!check->target.build.machine)
		check_cannot_verify(check,
				    "the architecture: the tree has none of the kernel's own "
				    "modules to compare with");
	if (!check->target.build.vermagic)
		check_cannot_verify(check,
				    "vermagic: the tree has none of the kernel's own modules "
				    "to compare with");
	if (trial->unsure_of_exports)
		check_cannot_verify(check, "that the kernel exports what is needed: that takes its "
					   "Module.symvers or System.map");
	if (trial->unsure_of_crcs || trial->unsure_of_exports)
		check_cannot_verify(check, "the CRCs and namespaces of the kernel's symbols: that "
					   "takes its Module.symvers");
	inquiry.level = MODRIG_LEVEL_WARNING;
	if ((trial->unsure_of_crcs || trial->unsure_of_exports) && subject->vermagic &&
	    !subject_is_for(subject, check->target.release))
		tell(&inquiry, "other-release", NULL,
		     "%s was built for kernel %.*s, so it loads only if all its CRCs still fit",
		     subject->name, (int)strcspn(subject->vermagic, " "), subject->vermagic);
}

static void judge(struct check *check, const struct candidate *candidate)
{
	struct inquiry *inquiry = &check->inquiry;
	struct target *target = &check->target;
	const struct subject *subject = &candidate->subject;
	struct trial trial = { .inquiry = inquiry, .target = target, .subject = subject };

	inquiry->module = subject->name;
	inquiry->level = candidate->is_optional ? MODRIG_LEVEL_WARNING : MODRIG_LEVEL_ERROR;
	/* Nothing is loaded in another system, so there a file may count on all that is installed.
	 */
	target->files_are_present = target->knows_tree || (!target->is_running && !candidate->step);
	if (judge_file(&trial))
		return;
	judge_signature(check, candidate);
	if (target->is_running && !judge_blacklist(inquiry))
		judge_name(inquiry);
	/* In a module for another kernel, every symbol would draw a complaint. */
	if (judge_build(&trial))
		return;
	if (target->is_running && !target->knows_tree && !candidate->step)
		judge_state(inquiry);
	judge_unversioned(check, &trial);
	judge_imports(&trial);
	judge_exports(&trial);
	if (candidate->step)
		judge_settings(inquiry, candidate);
	note_doubts(check, &trial);
}

static int judge_all(struct check *check, struct record *record, struct modrig_error *err)
{
	struct target *target = &check->target;
	unsigned threads = pool_cpus();
	struct arena *arenas = arena_array(target->arena, threads, sizeof(*arenas));
	int status = arenas ? candidates_read(check, arenas, threads, err) : fail_memory(err);

	LIST_EACH(const struct candidate *, candidate, &check->candidates) {
		if (status < 0)
			break;
		target_add_module(target, &candidate->subject);
		if (!target->knows_tree)
			table_add(target->arena, &target->present, candidate->subject.name);
	}
	LIST_EACH(const struct candidate *, candidate, &check->candidates) {
		record->path = candidate->path;
		if (status == 0)
			judge(check, candidate);
	}
	while (arenas && threads--)
		arena_release(&arenas[threads]);
	return status;
}

static int run(struct check *check, const char *const *names, struct record *record,
	       struct modrig_error *err)
{
	int status = check_learn(check, err);

	if (status == 0 && check->target.is_running)
		judge_module_support(&check->inquiry);
	if (status == 0 && !names)
		status = check_choose_all(check, err);
	for (; status == 0 && names && *names; names++)
		status = check_choose(check, *names, err);
	if (status == 0)
		status = arena_check(check->target.arena, err);
	if (status == 0)
		status = judge_all(check, record, err);
	return status < 0 ? status : arena_check(check->target.arena, err);
}

int modrig_check(struct modrig_tree *tree, const char *const *names,
		 const struct modrig_check_options *options, const struct modrig_verdict **out,
		 struct modrig_error *err)
{
	struct arena scratch = { 0 };
	struct arena result = { 0 };
	struct record record = { .findings.arena = &result };
	struct reporter reporter = { record_finding, &record };
	struct check check = { .inquiry = { tree, &reporter, &scratch, NULL, MODRIG_LEVEL_ERROR,
					    0 },
			       .target = target_begin(tree, &scratch, is_running_kernel(tree)) };
	struct list unverified = { 0 };
	int status = options_copy(&check.options, sizeof(check.options), options, err);

	if (status == 0)
		status = run(&check, names, &record, err);
	LIST_EACH(const char *, what, &check.unverified)
		list_add(&result, &unverified, what);

	struct modrig_verdict verdict = { .ok = true,
					  .checked = check.candidates.count,
					  .findings = LIST_VIEW(record.findings.all),
					  .unverified = LIST_VIEW(unverified) };

	LIST_EACH(const struct modrig_finding *, finding, &record.findings.all)
		verdict.ok &= finding->level != MODRIG_LEVEL_ERROR;
	LIST_EACH(const struct modrig_plan *, plan, &check.plans)
		modrig_free(plan);
	arena_release(&scratch);
	return arena_publish(&result, status, verdict, out, err);
}
