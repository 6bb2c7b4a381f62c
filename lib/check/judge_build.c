/* Whether a file is a module, and one built for this kernel. */
#include "base/str.h"
#include "base/text.h"
#include "check/judge.h"

#define ADVICE_REBUILD "rebuild it with this kernel's headers, or install this kernel's own copy"

bool judge_file(struct trial *trial)
{
	const struct subject *subject = trial->subject;
	const char *machine = trial->target->build.machine;

	if (subject->flaw)
		tell(trial->inquiry, subject->flaw_kind, subject->flaw_advice, "%s", subject->flaw);
	else if (machine && !str_equal(machine, subject->machine))
		tell(trial->inquiry, "architecture", ADVICE_REBUILD,
		     "%s was built for %s, but the kernel is for %s", subject->name,
		     subject->machine, machine);
	else
		return false;
	return true;
}

static const char *after_release(const char *vermagic)
{
	return vermagic + strcspn(vermagic, " ");
}

static bool has_word(const char *words, const char *word, size_t length)
{
	for (const char *at = words; (at = strchr(at, ' '));) {
		if (strcspn(++at, " ") == length && memcmp(at, word, length) == 0)
			return true;
	}
	return false;
}

static void add_own_words(struct text *text, const char *who, const char *own, const char *other)
{
	for (const char *word = own; (word = strchr(word, ' '));) {
		size_t length = strcspn(++word, " ");

		if (length && !has_word(other, word, length)) {
			text_add_word(text, ", ", "only ");
			text_printf(text, "the %s has %.*s", who, (int)length, word);
		}
	}
}

/* With symbol versions on both sides the CRCs decide, and the release is not compared. */
static bool release_counts(const struct trial *trial)
{
	const char *wanted = trial->target->build.vermagic;

	return !trial->subject->has_versions || trial->flags & MODRIG_FORCE_MODVERSIONS ||
	       (wanted && !strstr(wanted, " modversions"));
}

static bool judge_vermagic(struct trial *trial)
{
	const struct subject *subject = trial->subject;
	const struct target *target = trial->target;
	const char *own = subject->vermagic;
	const char *wanted = target->build.vermagic;
	struct text differences = { 0 };

	if (!own || trial->flags & MODRIG_FORCE_VERMAGIC)
		return false;
	if (release_counts(trial) && !subject_is_for(subject, target->release))
		text_add(&differences, "the release");
	if (wanted && !str_equal(after_release(own), after_release(wanted))) {
		add_own_words(&differences, "module", own, wanted);
		add_own_words(&differences, "kernel", wanted, own);
		if (!differences.size)
			text_add(&differences, "the order or spacing of the words");
	}

	bool differs = differences.size > 0;

	if (differs)
		tell(trial->inquiry, "vermagic", ADVICE_REBUILD,
		     "%s has vermagic '%s', but %s '%s'; what differs: %s", subject->name, own,
		     !wanted                      ? "the kernel's release is"
		     : target->vermagic_is_logged ? "the kernel wants"
						  : "the kernel's own modules have",
		     wanted ? wanted : target->release, text_string(&differences));
	text_release(&differences);
	return differs;
}

static bool judge_layout(struct trial *trial)
{
	const struct subject *subject = trial->subject;
	const struct target *target = trial->target;
	const struct build *build = &target->build;
	struct arena *arena = trial->inquiry->arena;
	const char *sign = NULL;

	if (subject->has_layout_crc && build->has_layout_crc &&
	    subject->layout_crc != build->layout_crc && !(trial->flags & MODRIG_FORCE_MODVERSIONS))
		sign = arena_printf(arena, "its module_layout has CRC 0x%08x, not 0x%08x",
				    subject->layout_crc, build->layout_crc);
	else if (build->record_size && subject->record_size != build->record_size &&
		 strverscmp(target->release, "6.4") >= 0) /* Earlier kernels do not look. */
		sign = arena_printf(arena, "its struct module has %u bytes, not %u",
				    (unsigned)subject->record_size, (unsigned)build->record_size);
	else if (trial->layout_was_refused)
		sign = "its struct module has another layout";
	if (!sign)
		return false;
	if (subject->vermagic && !subject_is_for(subject, target->release))
		tell(trial->inquiry, "module-layout", ADVICE_REBUILD,
		     "%s was built for kernel %.*s, not %s: %s", subject->name,
		     (int)strcspn(subject->vermagic, " "), subject->vermagic, target->release,
		     sign);
	else
		tell(trial->inquiry, "module-layout", ADVICE_REBUILD,
		     "%s was built for another configuration or build of kernel %s: %s",
		     subject->name, target->release, sign);
	return true;
}

bool trial_needs_force(const struct trial *trial)
{
	const char *wanted = trial->target->build.vermagic;

	return !trial->subject->vermagic ||
	       (!trial->subject->has_versions && wanted && strstr(wanted, " modversions"));
}

static bool judge_livepatch(struct trial *trial)
{
	if (!trial->subject->is_livepatch || !trial->target->lacks_livepatch)
		return false;
	tell(trial->inquiry, "livepatch", "install a kernel that has the fix built in",
	     "%s is a live patch, and the kernel lacks CONFIG_LIVEPATCH", trial->subject->name);
	return true;
}

bool judge_build(struct trial *trial)
{
	bool found = judge_layout(trial);

	return judge_vermagic(trial) || found || judge_livepatch(trial);
}
