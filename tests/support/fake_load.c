/* Loading into the fake kernel, with the real one's checks in the real one's order. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/str.h"
#include "format/records.h"
#include "format/signature.h"
#include "format/symbols.h"
#include "sys/kernel.h"
#include "tests/support/fake_kernel.h"
#include "tree/image.h"

struct load {
	struct fake fake;
	struct modrig_image image;
	const char *name; /* "?" until the image has been read. */
	unsigned flags;
	struct bytes modinfo;
	struct symbols symbols;
	bool has_versions;
	struct list used; /* The modules that it imports from. */
};

static bool is_allocated(const struct elf *elf, const char *section)
{
	size_t index = elf_find(elf, section);

	return index && elf_section(elf, index).flags & SHF_ALLOC;
}

static int check_codec(struct load *load)
{
	struct fake *fake = &load->fake;
	const char *decodes = fake_line(fake, fake_path(fake, "sys/module/compression"), NULL);
	const struct modrig_image *image = &load->image;

	if (!(load->flags & KERNEL_COMPRESSED_FILE))
		return image->codec == CODEC_NONE ? 0 : -ENOEXEC;
	if (!decodes)
		return -EOPNOTSUPP;
	if (!str_equal(decodes, codec_name(image->codec)))
		return -EINVAL;
	/* The eighth byte of an xz file names its check: the kernel has none above CRC32. */
	if (image->codec == CODEC_XZ && image->head.size > 7 && image->head.data[7] > 1)
		return -EINVAL;
	if (image_decode(&load->image, NULL) < 0)
		return -EINVAL;
	load->image.contents.size = image->decoder.first_stream_size;
	return 0;
}

/* Any signature counts as good. It is looked for before anything else in the image. */
static int check_signature(struct load *load)
{
	struct fake *fake = &load->fake;
	const char *path = fake_attribute(fake, "module", "parameters/sig_enforce");
	uint64_t size;

	if (!str_equal(fake_line(fake, path, "N"), "Y") ||
	    (!(load->flags & (KERNEL_IGNORE_MODVERSIONS | KERNEL_IGNORE_VERMAGIC)) &&
	     image_decode(&load->image, NULL) == 0 &&
	     signature_image_size(&load->image.contents, &size, NULL) == 0 &&
	     size < load->image.contents.size))
		return 0;
	fake_log(fake, "Loading of unsigned module is rejected");
	return -EKEYREJECTED;
}

static int parse(struct load *load)
{
	const struct elf *elf = &load->image.elf;
	struct bytes this_module;
	const char *name;

	if (image_modinfo(&load->image, &load->modinfo, NULL) < 0 ||
	    symbols_read_all(elf, &load->symbols, NULL) < 0 ||
	    elf_read(elf, elf_find(elf, ".gnu.linkonce.this_module"), &this_module, NULL) < 0 ||
	    !(name = bytes_string(this_module, elf->is_64 ? 24 : 12)) || !*name) {
		fake_log(&load->fake, "Invalid ELF header or section");
		return -ENOEXEC;
	}
	load->name = name;
	load->has_versions =
		!(load->flags & KERNEL_IGNORE_MODVERSIONS) &&
		(is_allocated(elf, "__versions") || is_allocated(elf, "__version_ext_crcs"));
	return 0;
}

/* With versions the CRCs decide, and the release does not count. */
static int check_vermagic(struct load *load)
{
	struct fake *fake = &load->fake;
	const char *release = fake_line(fake, fake_path(fake, "release"), TEST_RELEASE);
	const char *magic = records_value(load->modinfo, "vermagic");

	if (!magic || load->has_versions || load->flags & KERNEL_IGNORE_VERMAGIC ||
	    str_after(magic, arena_join(&fake->arena, release, " ")))
		return 0;
	fake_log(fake, "%s: version magic '%s' should be '%s%s'", load->name, magic, release,
		 strchr(TEST_VERMAGIC, ' '));
	return -ENOEXEC;
}

/* Like the kernel, waits for another loader of the same name to finish. */
static int check_absent(struct load *load)
{
	struct fake *fake = &load->fake;
	const char *path = fake_attribute(fake, load->name, "initstate");
	const char *state = fake_line(fake, path, NULL);

	if (!state)
		return 0;
	if (file_exists(fake_path(fake, "no-waiting")))
		return -EEXIST;
	while (str_equal(state, "coming")) {
		fake_unlock(fake);
		usleep(5000);
		fake_lock(fake);
		state = fake_line(fake, path, "going");
	}
	return str_equal(state, "live") ? -EEXIST : -EBUSY;
}

static int resolve(struct load *load, const struct modrig_symbol *import)
{
	struct fake *fake = &load->fake;
	char *crc = read_file(&fake->arena, fake_path(fake, "symbols/", import->name), NULL);
	const char *owner = strsep(&crc, " \n");
	bool is_layout = str_equal(import->name, "module_layout");

	if (!owner) {
		if (import->weak || is_layout || str_after(import->name, "kernel_") ||
		    file_exists(fake_path(fake, "any-symbol")))
			return 0;
		fake_log(fake, "%s: Unknown symbol %s (err -2)", load->name, import->name);
		return -ENOENT;
	}
	/* Like Debian's kernels, it also refuses a symbol that the table leaves out. */
	if (load->has_versions && crc && *crc &&
	    (!import->has_crc || strtoul(crc, NULL, 0) != import->crc)) {
		fake_log(fake, "%s: %s %s", load->name,
			 import->has_crc ? "disagrees about version of symbol"
					 : "no symbol version for",
			 import->name);
		if (is_layout)
			return -ENOEXEC;
		fake_log(fake, "%s: Unknown symbol %s (err -22)", load->name, import->name);
		return -EINVAL;
	}
	if (!str_equal(owner, "vmlinux") && !list_has_string(&load->used, owner))
		list_add(&fake->arena, &load->used, owner);
	return 0;
}

static int check_symbols(struct load *load)
{
	struct fake *fake = &load->fake;
	int status = 0;

	LIST_EACH(const struct modrig_symbol *, import, &load->symbols.imports) {
		int result = resolve(load, import);

		status = result < 0 ? result : status;
	}
	LIST_EACH(const struct modrig_symbol *, export, &load->symbols.exports) {
		const char *owner =
			fake_line(fake, fake_path(fake, "symbols/", export->name), NULL);

		if (status == 0 && owner) {
			fake_log(fake, "%s: exports duplicate symbol %s (owned by %.*s)",
				 load->name, export->name, (int)strcspn(owner, " "), owner);
			status = -ENOEXEC;
		}
	}
	return status;
}

static void enter(struct load *load)
{
	struct fake *fake = &load->fake;
	const char *name = load->name;

	make_directory(fake_attribute(fake, name, "holders"));
	write_file(fake_attribute(fake, name, "coresize"), "16384\n");
	write_file(fake_attribute(fake, name, "refcnt"), "0\n");
	write_file(fake_attribute(fake, name, "initstate"), "coming\n");
	append_file(fake_path(fake, "loaded"), arena_join(&fake->arena, name, "\n"));
	LIST_EACH(const char *, used, &load->used) {
		write_file(fake_attribute(fake, used, "holders/", name), "");
		fake_add_reference(fake, used, 1);
	}
}

/* Exports come last, so that a loader which does not wait for a dependency is caught. */
static void go_live(struct load *load)
{
	struct fake *fake = &load->fake;

	LIST_EACH(const struct modrig_symbol *, export, &load->symbols.exports) {
		const char *crc =
			export->has_crc ? arena_printf(&fake->arena, " %#x", export->crc) : "";

		write_file(fake_path(fake, "symbols/", export->name),
			   arena_join(&fake->arena, load->name, crc, "\n"));
		append_file(fake_path(fake, "exports/", load->name),
			    arena_join(&fake->arena, export->name, "\n"));
	}
	fake_set(fake, fake_attribute(fake, load->name, "initstate"), "live");
}

static int run_init(struct load *load)
{
	struct fake *fake = &load->fake;
	char shell[] = "/bin/sh";
	char *command[] = { shell, fake_path(fake, "script/", load->name, ".init"), NULL };
	pid_t child;

	if (file_exists(command[1])) {
		fake_unlock(fake);
		if (posix_spawn(&child, shell, NULL, NULL, command, environ) != 0 ||
		    waitpid(child, NULL, 0) < 0)
			die("cannot run %s", command[1]);
		fake_lock(fake);
	}
	return fake_scripted(fake, load->name, ".load");
}

static int link_module(struct load *load, const char *parameters)
{
	int status = check_vermagic(load);

	if (status == 0)
		status = check_absent(load);
	if (status == 0)
		status = check_symbols(load);
	if (status < 0)
		return status;
	enter(load);
	status = fake_set_parameters(&load->fake, load->name, load->modinfo, parameters);
	if (status == 0)
		status = run_init(load);
	if (status == 0)
		go_live(load);
	else
		fake_forget(&load->fake, load->name);
	return status;
}

static int load_image(const char *call, struct bytes image, const char *parameters, unsigned flags)
{
	struct load load = { .name = "?", .flags = flags };
	struct fake *fake = &load.fake;
	int status = image_open_memory(&load.image, call, image, NULL) < 0 ? -ENOEXEC : 0;

	fake_lock(fake);
	if (status == 0)
		status = check_codec(&load);
	if (status == 0)
		status = check_signature(&load);
	if (status == 0)
		status = parse(&load);
	append_file(fake_path(fake, "calls"),
		    arena_printf(&fake->arena, "%s %s %u%s%s\n", call, load.name, flags,
				 *parameters ? " " : "", parameters));
	if (file_exists(fake_path(fake, "no-privilege")))
		status = -EPERM;
	if (status == 0)
		status = link_module(&load, parameters);
	image_release(&load.image);
	return fake_leave(fake, status);
}

int kernel_init_module(const void *image, size_t size, const char *parameters)
{
	return load_image("init", (struct bytes){ image, size }, parameters, 0);
}

int kernel_finit_module(int fd, const char *parameters, unsigned flags)
{
	struct arena arena = { 0 };
	struct stat info;
	struct bytes image;
	int status = -EINVAL;

	if (file_exists(arena_join(&arena, fake_directory(), "/no-finit"))) {
		status = -ENOSYS;
	} else if (fstat(fd, &info) < 0) {
		status = -EBADF;
	} else if (S_ISREG(info.st_mode) && info.st_size && flags < 8) {
		struct source file = source_of_file("module", fd, (uint64_t)info.st_size);

		status = source_read(&file, 0, file.size, &arena, &image, NULL);
		if (status == 0)
			status = load_image("finit", image, parameters, flags);
	}
	arena_release(&arena);
	return status;
}
