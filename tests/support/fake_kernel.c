/* The fake kernel's state, its /proc and /sys, and unloading. */
#include "tests/support/fake_kernel.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/str.h"
#include "sys/file.h"
#include "sys/kernel.h"

const char *fake_directory(void)
{
	const char *directory = getenv(FAKE_KERNEL_VARIABLE);

	if (!directory)
		die("%s is not set", FAKE_KERNEL_VARIABLE);
	return directory;
}

/* flock() belongs to the open file, so it keeps threads apart as well as processes. */
void fake_lock(struct fake *fake)
{
	fake->lock = open(fake_directory(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fake->lock < 0 || flock(fake->lock, LOCK_EX) < 0)
		die("%s: %s", fake_directory(), strerror(errno));
}

void fake_unlock(struct fake *fake)
{
	flock(fake->lock, LOCK_UN);
	close(fake->lock);
}

int fake_leave(struct fake *fake, int result)
{
	fake_unlock(fake);
	arena_release(&fake->arena);
	return result;
}

const char *fake_line(struct fake *fake, const char *path, const char *otherwise)
{
	char *text = read_file(&fake->arena, path, NULL);

	return text ? strsep(&text, "\n") : otherwise;
}

void fake_set(struct fake *fake, const char *path, const char *line)
{
	const char *temporary = arena_join(&fake->arena, path, ".new");

	write_file(temporary, arena_join(&fake->arena, line, "\n"));
	if (rename(temporary, path) < 0)
		die("%s: %s", path, strerror(errno));
}

void fake_log(struct fake *fake, const char *format, ...)
{
	char message[1024];
	size_t sequence = 0;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	for (const char *log = read_file(&fake->arena, fake_path(fake, "dev/kmsg"), NULL);
	     log && *log; log++)
		sequence += *log == '\n';
	append_file(fake_path(fake, "dev/kmsg"),
		    arena_printf(&fake->arena, "4,%zu,%zu,-;%s\n", sequence, sequence, message));
}

int fake_scripted(struct fake *fake, const char *module, const char *suffix)
{
#define NAMED(code)         \
	{                   \
#code, code \
	}
	static const struct {
		const char *name;
		int code;
	} codes[] = { NAMED(EAGAIN),       NAMED(EBADMSG), NAMED(EBUSY),  NAMED(EEXIST),
		      NAMED(EINTR),        NAMED(EINVAL),  NAMED(EIO),    NAMED(ENODEV),
		      NAMED(ENOENT),       NAMED(ENOEXEC), NAMED(ENOKEY), NAMED(ENOMEM),
		      NAMED(ENOSPC),       NAMED(ENOSYS),  NAMED(EPERM),  NAMED(ERANGE),
		      NAMED(EKEYREJECTED), NAMED(ESRCH),   NAMED(ENXIO),  NAMED(EOPNOTSUPP) };
	const char *name = fake_line(fake, fake_path(fake, "script/", module, suffix), NULL);

	if (!name)
		return 0;
	for (size_t i = 0; i < COUNT_OF(codes); i++) {
		if (str_equal(name, codes[i].name))
			return -codes[i].code;
	}
	die("the fake kernel does not know the errno %s", name);
}

static long references(struct fake *fake, const char *module)
{
	return strtol(fake_line(fake, fake_attribute(fake, module, "refcnt"), "0"), NULL, 10);
}

void fake_add_reference(struct fake *fake, const char *module, int change)
{
	fake_set(fake, fake_attribute(fake, module, "refcnt"),
		 arena_printf(&fake->arena, "%ld", references(fake, module) + change));
}

static struct list lines_of(struct fake *fake, const char *path)
{
	struct list lines = { 0 };
	char *rest = read_file(&fake->arena, path, NULL);

	for (const char *line; (line = strsep(&rest, "\n")) && *line;)
		list_add(&fake->arena, &lines, line);
	return lines;
}

static struct list holders_of(struct fake *fake, const char *module)
{
	struct list holders = { 0 };

	directory_list(fake_attribute(fake, module, "holders"), &fake->arena, &holders, NULL);
	return holders;
}

void fake_forget(struct fake *fake, const char *module)
{
	struct list loaded = lines_of(fake, fake_path(fake, "loaded"));
	struct list exports = lines_of(fake, fake_path(fake, "exports/", module));
	struct text others = { 0 };

	LIST_EACH(const char *, other, &loaded) {
		if (unlink(fake_attribute(fake, other, "holders/", module)) == 0)
			fake_add_reference(fake, other, -1);
		if (!str_equal(other, module))
			text_printf(&others, "%s\n", other);
	}
	write_file(fake_path(fake, "loaded"), text_finish(&others, &fake->arena));
	LIST_EACH(const char *, symbol, &exports)
		unlink(fake_path(fake, "symbols/", symbol));
	unlink(fake_path(fake, "exports/", module));
	remove_tree(fake_attribute(fake, module, ""));
}

static int unload(struct fake *fake, const char *name, bool force)
{
	const char *state =
		strchr(name, '/') || strlen(name) >= 64
			? NULL
			: fake_line(fake, fake_attribute(fake, name, "initstate"), NULL);

	if (file_exists(fake_path(fake, "no-privilege")))
		return -EPERM;
	if (!state)
		return -ENOENT;
	if (holders_of(fake, name).count)
		return -EAGAIN;
	if (!str_equal(state, "live"))
		return -EBUSY;
	if (references(fake, name) > 0 && !force)
		return -EAGAIN;

	int status = fake_scripted(fake, name, ".unload");

	if (status == 0)
		fake_forget(fake, name);
	return status;
}

int kernel_delete_module(const char *name, unsigned flags)
{
	struct fake fake = { 0 };

	fake_lock(&fake);
	append_file(fake_path(&fake, "calls"),
		    arena_join(&fake.arena, "delete ", name,
			       flags & O_NONBLOCK ? " nonblock" : " wait",
			       flags & O_TRUNC ? ",force\n" : "\n"));
	return fake_leave(&fake, unload(&fake, name, flags & O_TRUNC));
}

static void describe(struct fake *fake, const char *module, struct text *out)
{
	const char *state = fake_line(fake, fake_attribute(fake, module, "initstate"), "live");
	struct list holders = holders_of(fake, module);

	text_printf(out, "%s %s %ld ", module,
		    fake_line(fake, fake_attribute(fake, module, "coresize"), "0"),
		    references(fake, module));
	LIST_EACH(const char *, holder, &holders)
		text_printf(out, "%s,", holder);
	text_printf(out, "%s %s 0x0000000000000000\n", holders.count ? "" : "-",
		    str_equal(state, "live")     ? "Live"
		    : str_equal(state, "coming") ? "Loading"
						 : "Unloading");
}

/* Files that a real kernel always has; gives the path to open. */
static const char *provide(struct fake *fake, const char *path)
{
	const char *real = fake_path(fake, path + 1);

	if (file_exists(real))
		return real;
	if (str_equal(path, "/proc/modules")) {
		struct list loaded = lines_of(fake, fake_path(fake, "loaded"));
		struct text text = { 0 };

		for (size_t i = loaded.count; i--;)
			describe(fake, loaded.items[i], &text);
		real = fake_path(fake, "snapshot");
		unlink(real);
		write_file(real, text_finish(&text, &fake->arena));
	} else if (str_equal(path, "/proc/cmdline") || str_equal(path, "/dev/kmsg")) {
		write_file(real, "");
	} else if (str_equal(path, "/sys/module")) {
		make_directory(real);
	}
	return real;
}

int kernel_open(const char *path, int flags)
{
	struct fake fake = { 0 };

	fake_lock(&fake);
	if ((str_after(path, "/proc") && file_exists(fake_path(&fake, "no-proc"))) ||
	    (str_after(path, "/sys") && file_exists(fake_path(&fake, "no-sys"))))
		return fake_leave(&fake, -ENOENT);

	/* A write to an attribute replaces its value. */
	bool replaces = (flags & O_ACCMODE) == O_WRONLY && !str_after(path, "/dev/");
	int fd = open(provide(&fake, path), flags | O_CLOEXEC | (replaces ? O_TRUNC : 0));

	return fake_leave(&fake, fd < 0 ? -errno : fd);
}

int kernel_identity(struct utsname *out)
{
	struct fake fake = { 0 };

	fake_lock(&fake);
	*out = (struct utsname){ .sysname = "Linux" };
	snprintf(out->release, sizeof(out->release), "%s",
		 fake_line(&fake, fake_path(&fake, "release"), TEST_RELEASE));
	snprintf(out->machine, sizeof(out->machine), "%s",
		 fake_line(&fake, fake_path(&fake, "machine"), "x86_64"));
	return fake_leave(&fake, 0);
}
