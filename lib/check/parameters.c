#include "check/parameters.h"

#include <fcntl.h>

#include "base/nearest.h"
#include "base/str.h"
#include "format/name.h"
#include "format/params.h"
#include "sys/kernel_log.h"
#include "sys/running.h"

/* A judge with its own memory, and the module's file unless the caller has that open. */
struct session {
	struct param_judge judge;
	struct arena arena;
	struct modrig_image own_image;
};

static void session_begin(struct session *session, struct modrig_tree *tree,
			  const struct modrig_step *step, enum modrig_level level)
{
	*session = (struct session){ .judge = { .reporter = &tree->reporter,
						.arena = &session->arena,
						.module = step->name,
						.level = level } };
}

static int session_read(struct session *session, const struct modrig_step *step,
			struct modrig_image *image, struct modrig_error *err)
{
	int status = image ? 0 : image_open(&session->own_image, AT_FDCWD, step->path, err);

	return status < 0 ? status
			  : declarations_read(image ? image : &session->own_image,
					      &session->judge.declared, err);
}

static void session_end(struct session *session)
{
	image_release(&session->own_image);
	arena_release(&session->arena);
}

/* Says "parameter 'NAME' of MODULE" and then @what, which is NULL if memory ran out. */
static void say(const struct param_judge *judge, const struct modrig_setting *setting,
		const char *kind, const char *what, const char *advice)
{
	struct modrig_finding finding = { .level = judge->level,
					  .kind = kind,
					  .origin = setting->origin,
					  .module = judge->module,
					  .advice = advice };

	report(judge->reporter, finding, "%sparameter '%s' of %s %s",
	       setting->origin.file ? "" : "command line: ", setting->name, judge->module,
	       what ? what : "is wrong");
}

static const struct declaration *find(const struct param_judge *judge, const char *name)
{
	return name ? declarations_find(&judge->declared, judge->arena, name) : NULL;
}

static const char *nearest_parameter(const struct param_judge *judge, const char *name)
{
	const char *dot = strrchr(name, '.');
	struct list names = { 0 };

	/* The prefix belongs on the kernel command line, and in a few modules' own names. */
	if (dot && find(judge, dot + 1))
		return dot + 1;
	LIST_EACH(const struct declaration *, entry, &judge->declared.all) {
		dot = strrchr(entry->name, '.');
		if (dot && name_equal(dot + 1, name))
			return entry->name;
		list_add(judge->arena, &names, entry->name);
	}
	return nearest_name(name, &names);
}

static void say_unknown(const struct param_judge *judge, const struct modrig_setting *setting)
{
	struct arena *arena = judge->arena;
	const char *meant = nearest_parameter(judge, setting->name);

	say(judge, setting, "unknown-parameter",
	    meant ? arena_join(arena, "is unknown; did you mean '", meant, "'?") : "is unknown",
	    meant ? NULL
		  : arena_join(arena, "'modinfo -p ", judge->module, "' lists its parameters"));
}

/* @reason is the kernel's, for a value that we see nothing wrong with; or NULL. */
static void say_bad_value(const struct param_judge *judge, const struct modrig_setting *setting,
			  const struct declaration *entry, const char *reason)
{
	struct arena *arena = judge->arena;
	const char *type = entry && entry->type_name ? entry->type_name : "the driver's own type";
	const char *fault = setting->value
				    ? arena_printf(arena, "cannot be '%.200s'", setting->value)
				    : "needs a value";

	if (entry && !param_type_accepts(&entry->type, setting->value))
		reason = arena_join(arena, "it takes ", param_type_wants(&entry->type, arena));
	say(judge, setting, "bad-value",
	    arena_join(arena, "(", type, ") ", fault, ": ",
		       reason ? reason : "the driver refused it"),
	    NULL);
}

bool parameters_judge(const struct param_judge *judge, const struct modrig_setting *setting)
{
	const struct declaration *entry = find(judge, setting->name);

	if (!entry)
		say_unknown(judge, setting);
	else if (!param_type_accepts(&entry->type, setting->value))
		say_bad_value(judge, setting, entry, NULL);
	else
		return true;
	return false;
}

static void keep_as_error(void *data, const struct modrig_finding *finding)
{
	const char *file = finding->origin.file;

	if (finding->origin.line)
		error_set(data, EINVAL, "%s:%u: %s", file, finding->origin.line, finding->message);
	else
		error_set(data, EINVAL, "%s%s%s", file ? file : "", file ? ": " : "",
			  finding->message);
}

int parameters_require(const struct param_judge *judge, const struct modrig_setting *setting,
		       struct modrig_error *err)
{
	const struct reporter keeper = { keep_as_error, err };
	struct param_judge quiet = *judge;

	quiet.reporter = &keeper;
	return parameters_judge(&quiet, setting) ? 0 : -EINVAL;
}

int parameters_check(struct modrig_tree *tree, const struct modrig_step *step,
		     struct modrig_image *image, struct modrig_error *err)
{
	struct session session;

	if (!step->settings.count || !(image || step->path))
		return 0;
	session_begin(&session, tree, step, MODRIG_LEVEL_ERROR);

	int status = session_read(&session, step, image, err);
	size_t count = status == 0 ? step->settings.count : 0;

	for (size_t i = 0; i < count; i++) {
		if (status == 0)
			status = parameters_require(&session.judge, step->settings.items[i], err);
		else
			parameters_judge(&session.judge, step->settings.items[i]);
	}
	session_end(&session);
	return status;
}

/* From a line such as "NAME: can only take 4 arguments"; or NULL. */
static const char *logged_reason(const struct list *lines, const char *name)
{
	LIST_EACH(const char *, line, lines) {
		const char *rest = str_after(line, name);

		if (rest && str_after(rest, ": ") && rest[2] != '`')
			return rest + 2;
	}
	return NULL;
}

/*
 * The kernel logs "MODULE: `VALUE' invalid for parameter `NAME'", with an array's first item. It
 * calls the parameter unknown if its parser says ENOENT, and before Linux 3.11 also if it is.
 */
static bool is_logged_as_rejected(struct arena *arena, const struct list *lines,
				  const struct modrig_setting *setting)
{
	const char *value = setting->value ? setting->value : "";
	const char *ending = arena_join(arena, " for parameter `", setting->name, "'");
	const char *unknown = arena_join(arena, ": Unknown parameter `", setting->name, "'");
	const char *start = arena_printf(arena, ": `%.*s", (int)strcspn(value, ","), value);

	LIST_EACH(const char *, line, lines) {
		const char *at = start ? strstr(line, start) : NULL;

		if (at && ending && str_ends_with(line, ending) && strchr("',", at[strlen(start)]))
			return true;
	}
	return unknown && kernel_log_has(lines, unknown);
}

bool parameters_explain(struct modrig_tree *tree, const struct load_attempt *attempt,
			const struct list *log_lines)
{
	const struct modrig_step *step = attempt->step;
	int code = attempt->code;
	bool may_be_type = code == EINVAL || code == ERANGE || code == ENOSPC;
	bool explained = false;
	struct session session;
	struct arena *arena = &session.arena;

	if (!step->settings.count || !(may_be_type || kernel_log_has(log_lines, " parameter `")))
		return false;
	session_begin(&session, tree, step, MODRIG_LEVEL_NOTE);
	session_read(&session, step, attempt->image, NULL);
	for (size_t i = 0; i < step->settings.count; i++) {
		const struct modrig_setting *setting = step->settings.items[i];
		const struct declaration *entry = find(&session.judge, setting->name);

		if ((!entry || param_type_accepts(&entry->type, setting->value)) &&
		    !is_logged_as_rejected(arena, log_lines, setting))
			continue;
		if (!entry && code == ENOENT)
			say_unknown(&session.judge, setting);
		else
			say_bad_value(
				&session.judge, setting, entry,
				logged_reason(log_lines, entry ? entry->name : setting->name));
		explained = true;
	}
	session_end(&session);
	return explained;
}

static bool has_name(const struct list *names, const char *name)
{
	LIST_EACH(const char *, item, names) {
		if (name_equal(item, name))
			return true;
	}
	return false;
}

void parameters_confirm(struct modrig_tree *tree, const struct load_attempt *attempt)
{
	const struct modrig_step *step = attempt->step;
	struct list visible = { 0 };
	struct list suspects = { 0 };
	struct list log_lines = { 0 };
	struct session session;
	struct arena *arena = &session.arena;

	if (!step->settings.count || !tree->reporter.receive)
		return;
	session_begin(&session, tree, step, MODRIG_LEVEL_WARNING);
	running_list(arena_join(arena, "/sys/module/", step->name, "/parameters"), arena, &visible,
		     NULL);
	for (size_t i = 0; i < step->settings.count; i++) {
		const struct modrig_setting *setting = step->settings.items[i];

		if (!has_name(&visible, setting->name) && !find(&session.judge, setting->name))
			list_add(arena, &suspects, setting);
	}
	if (suspects.count)
		kernel_log_read(attempt->log, arena, &log_lines);
	if (suspects.count &&
	    (attempt->log < 0 || kernel_log_has(&log_lines, "unknown parameter '")) &&
	    session_read(&session, step, attempt->image, NULL) == 0) {
		LIST_EACH(const struct modrig_setting *, setting, &suspects) {
			if (!find(&session.judge, setting->name))
				say_unknown(&session.judge, setting);
		}
	}
	session_end(&session);
}

void parameters_warn_unused(struct modrig_tree *tree, const struct modrig_step *step)
{
	bool is_builtin = step->builtin;
	struct session session;
	struct arena *arena = &session.arena;

	session_begin(&session, tree, step, MODRIG_LEVEL_WARNING);
	for (size_t i = 0; i < step->settings.count; i++) {
		const struct modrig_setting *setting = step->settings.items[i];

		if (setting->origin.file)
			continue;

		const char *way =
			is_builtin ? arena_printf(arena, "put %s.%s on the kernel command line",
						  step->name, setting->text)
				   : arena_printf(arena, "run 'modprobe -r %s' first", step->name);

		say(&session.judge, setting, "unused-parameter",
		    is_builtin ? "has no effect: the module is built in"
			       : "has no effect: the module is already loaded",
		    arena_join(arena, way,
			       ", or if it can be changed at run time use 'modrig params ",
			       step->name, " --set ", setting->text, "'"));
	}
	session_end(&session);
}

static const struct declaration *find_token(const struct declarations *declared,
					    struct arena *arena, const struct param_token *token)
{
	const char *name = arena_copy(arena, token->name.data, token->name.size);

	return name ? declarations_find(declared, arena, name) : NULL;
}

void parameters_warn_joined(struct modrig_tree *tree, const struct modrig_step *step,
			    struct modrig_image *image, const char *const *arguments)
{
	struct session session;
	struct arena *arena = &session.arena;
	bool is_read = false;

	if (!tree->reporter.receive || !(image || step->path))
		return;
	session_begin(&session, tree, step, MODRIG_LEVEL_WARNING);
	for (; arguments && *arguments; arguments++) {
		struct modrig_setting outer = { 0 };
		struct param_token token;

		for (const char *cursor = *arguments; params_next(&cursor, &token);) {
			if (!token.value.data)
				continue;
			if (!outer.name) {
				outer.name = arena_copy(arena, token.name.data, token.name.size);
				continue;
			}
			if (!is_read)
				session_read(&session, step, image, NULL);
			is_read = true;

			const struct declaration *inner =
				find_token(&session.judge.declared, arena, &token);

			if (inner)
				say(&session.judge, &outer, "joined-parameters",
				    arena_printf(
					    arena,
					    "gets all of '%s' as its value, so '%s' is not set",
					    strchr(*arguments, '=') + 1, inner->name),
				    "give each parameter as an argument of its own; or if it is one "
				    "value, put double quotes around it");
		}
	}
	session_end(&session);
}

bool parameters_are_one_string(struct modrig_image *image, const char *const *arguments)
{
	struct declarations declared = { 0 };
	struct param_token token;
	size_t words = 0;

	if (!arguments || !arguments[0] || arguments[1])
		return false;
	for (const char *cursor = arguments[0]; params_next(&cursor, &token);)
		words++;
	if (words < 2 || declarations_read(image, &declared, NULL) < 0)
		return false;
	for (const char *cursor = arguments[0]; params_next(&cursor, &token);) {
		const struct declaration *entry = find_token(&declared, &image->arena, &token);

		/* A bare word sets nothing unless it names a flag. */
		if (!entry || (!token.value.data && !param_type_accepts(&entry->type, NULL)))
			return false;
	}
	return true;
}
