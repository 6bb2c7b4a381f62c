#include "load/insert.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/str.h"
#include "check/parameters.h"
#include "format/name.h"
#include "format/params.h"
#include "format/records.h"
#include "load/handover.h"
#include "sys/file.h"
#include "sys/kernel_log.h"
#include "sys/running.h"

struct failure {
	const struct insertion *insertion;
	const struct load_attempt *attempt; /* NULL if the kernel was not reached. */
};

static void explain(struct modrig_tree *tree, const struct modrig_event *event, const void *data)
{
	const struct failure *failure = data;
	const char *goal = failure->insertion->goal;
	struct modrig_finding finding = { .level = MODRIG_LEVEL_NOTE,
					  .kind = "dependency-failed",
					  .module = event->name };

	if (goal && !str_equal(goal, event->name))
		report(&tree->reporter, finding, "the module that failed is %s, which %s needs",
		       event->name, goal);
	if (failure->attempt)
		diagnose_load(tree, failure->attempt);
}

static int send_failure(struct actor *actor, struct failure failure, enum modrig_event_kind kind,
			struct modrig_error *err)
{
	const struct insertion *insertion = failure.insertion;
	struct modrig_event event = { .kind = kind,
				      .step = insertion->step,
				      .error = err,
				      .tolerated = insertion->tolerated };
	/* An error about a file starts with its name, which insmod's first words have as well. */
	const char *cause = insertion->goal ? NULL : str_after(err->message, insertion->step->path);

	cause = cause && str_after(cause, ": ") ? cause + 2 : err->message;
	if (insertion->goal)
		error_set(err, err->code, "could not insert '%s': %s", insertion->goal, cause);
	else
		error_set(err, err->code, "could not %s module %s: %s",
			  kind == MODRIG_EVENT_FAILED || err->code != ENOENT ? "insert" : "load",
			  insertion->step->path, cause);
	return actor_fail(actor, event, explain, &failure);
}

int insert_refuse(struct actor *actor, const struct insertion *insertion,
		  enum modrig_event_kind kind, struct modrig_error *err)
{
	return send_failure(actor, (struct failure){ insertion, NULL }, kind, err);
}

/* The words that scripts and search engines know, which differ between the two tools. */
static const char *usual_words(int code, bool as_modprobe)
{
	if (code == ENOENT)
		return as_modprobe ? "Unknown symbol in module, or unknown parameter (see dmesg)"
				   : "Unknown symbol in module";
	if (code == EEXIST && as_modprobe)
		return "Module already in kernel";
	if (code == ENOEXEC && !as_modprobe)
		return "Invalid module format";
	if (code == EINVAL && !as_modprobe)
		return "Invalid parameters";
	return strerror(code);
}

/* Old kernels answer EEXIST at once, while the other loader is still in the module's init. */
static bool is_live_or_unknown(const char *name)
{
	const struct timespec pause = { .tv_nsec = 5000000 };
	enum modrig_state state;

	while (running_state(name, &state) == 0) {
		if (state != MODRIG_STATE_COMING)
			return state == MODRIG_STATE_LIVE;
		nanosleep(&pause, NULL);
	}
	return true;
}

/* EEXIST may also be the driver's own refusal; and a renamed file loads under its true name. */
static bool was_loaded_already(const struct modrig_step *step, struct modrig_image *image)
{
	struct bytes records;

	if (is_live_or_unknown(step->name))
		return true;

	const char *name =
		image_modinfo(image, &records, NULL) == 0 ? records_value(records, "name") : NULL;

	return name && is_live_or_unknown(name);
}

static int insert_image(struct actor *actor, const struct insertion *insertion,
			struct modrig_image *image, struct modrig_error *err)
{
	const struct modrig_step *step = insertion->step;
	bool explains = actor_explains(actor) && (!insertion->tolerated || step->settings.count);
	struct load_attempt attempt = { .step = step,
					.image = image,
					.flags = actor->options.flags,
					.log = explains ? kernel_log_open() : -1 };
	int status = 0;

	attempt.code = handover(image, step->parameters, attempt.flags, err);

	bool was_there = attempt.code == EEXIST && was_loaded_already(step, image);

	if (attempt.code < 0) {
		status = insert_refuse(actor, insertion, MODRIG_EVENT_REFUSED, err);
	} else if (attempt.code > 0 && (!was_there || insertion->must_be_new)) {
		bool as_modprobe = insertion->goal && (attempt.code != EEXIST || was_there);

		error_set(err, attempt.code, "%s", usual_words(attempt.code, as_modprobe));
		status = send_failure(actor, (struct failure){ insertion, &attempt },
				      MODRIG_EVENT_FAILED, err);
	} else if (step->settings.count) {
		pthread_mutex_lock(&actor->speaking);
		if (was_there)
			parameters_warn_unused(actor->tree, step);
		else if (WITH_DIAGNOSIS)
			parameters_confirm(actor->tree, &attempt);
		pthread_mutex_unlock(&actor->speaking);
	}
	if (attempt.log >= 0)
		close(attempt.log);
	return status;
}

int insert_step(struct actor *actor, const struct insertion *insertion, struct modrig_error *err)
{
	struct modrig_image image = { 0 };
	int status = image_open(&image, AT_FDCWD, insertion->step->path, err) < 0
			     ? insert_refuse(actor, insertion, MODRIG_EVENT_REFUSED, err)
			     : insert_image(actor, insertion, &image, err);

	image_release(&image);
	return status;
}

/* Standard input, and pipes such as <(command), can only be read through. */
static int open_file_or_stream(struct modrig_image *image, const char *path,
			       struct modrig_error *err)
{
	bool is_input = str_equal(path, "-");
	struct stat about;
	struct bytes data;
	char *contents;

	if (!is_input && (stat(path, &about) < 0 || !S_ISFIFO(about.st_mode)))
		return image_open(image, AT_FDCWD, path, err);

	int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail_errno(err, path);

	int status = file_read_fd(fd, path, LIMIT_MODULE_BYTES, &image->arena, &contents,
				  &data.size, err);

	if (!is_input)
		close(fd);
	if (status < 0)
		return status;
	data.data = (const uint8_t *)contents;
	return image_open_memory(image, path, data, err);
}

static int describe_file(const struct actor *actor, struct modrig_image *image,
			 struct modrig_step *step, struct modrig_error *err)
{
	struct modrig_load_options options = actor->options;
	struct list settings = { 0 };
	int status = 0;

	if (parameters_are_one_string(image, options.arguments)) {
		status = params_add_string(&image->arena, &settings, options.arguments[0],
					   NO_ORIGIN, err);
		options.arguments = NULL;
	}
	if (status == 0)
		status = params_add_options(&image->arena, &settings, &options, err);

	const char *name = name_of_module(&image->arena, step->path);

	step->name = name ? name : step->path;
	step->settings = (struct modrig_settings)LIST_VIEW(settings);
	step->parameters = params_join(&image->arena, &settings);
	if (WITH_DIAGNOSIS && status == 0)
		parameters_warn_joined(actor->tree, step, image, options.arguments);
	if (status == 0 && actor_has(actor, MODRIG_STRICT))
		status = parameters_check(actor->tree, step, image, err);
	return status < 0 ? status : arena_check(&image->arena, err);
}

int modrig_insert(struct modrig_tree *tree, const char *path,
		  const struct modrig_load_options *options, struct modrig_error *err)
{
	struct modrig_step step = { .name = path, .action = MODRIG_ACTION_INSERT, .path = path };
	const struct insertion insertion = { .step = &step, .must_be_new = true };
	struct modrig_image image = { 0 };
	struct modrig_error problem;
	struct actor actor;
	int status = actor_start(&actor, tree, options, err);

	if (status < 0)
		return status;
	if (open_file_or_stream(&image, path, &problem) < 0 ||
	    describe_file(&actor, &image, &step, &problem) < 0) {
		status = insert_refuse(&actor, &insertion, MODRIG_EVENT_REFUSED, &problem);
	} else {
		actor_tell(&actor, MODRIG_EVENT_START, &step);
		if (!actor_has(&actor, MODRIG_DRY_RUN))
			status = insert_image(&actor, &insertion, &image, &problem);
		if (status == 0)
			actor_tell(&actor, MODRIG_EVENT_DONE, &step);
	}
	image_release(&image);
	actor_end(&actor);
	return status < 0 ? fail_with(err, &problem) : 0;
}
