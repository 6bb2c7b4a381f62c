#include "load/handover.h"

#include "base/str.h"
#include "check/diagnose.h"
#include "format/records.h"
#include "format/signature.h"
#include "sys/kernel.h"
#include "sys/running.h"

static void blank_vermagic(const struct elf *elf, uint8_t *copy, size_t size)
{
	struct elf_section modinfo = elf_section(elf, elf_find(elf, ".modinfo"));
	struct bytes records;

	if (!bytes_slice((struct bytes){ copy, size }, modinfo.offset, modinfo.size, &records))
		return;
	for (const char *record; (record = records_next(&records));) {
		if (str_after(record, "vermagic="))
			memset(copy + ((const uint8_t *)record - copy), 0, strlen(record));
	}
}

/* init_module has no flags, so forcing means hiding the versions in a private copy. */
static int make_forced_copy(struct modrig_image *image, unsigned flags, struct bytes *out,
			    struct modrig_error *err)
{
	static const char *const version_sections[] = { "__versions", "__version_ext_crcs",
							"__version_ext_names" };
	const struct elf *elf = &image->elf;
	size_t size = (size_t)image->contents.size;
	uint8_t *copy = arena_bytes(&image->arena, size);
	uint64_t unsigned_size = 0;
	int status = copy ? image_parse(image, err) : fail_memory(err);

	if (status == 0)
		status = source_copy(&image->contents, 0, size, copy, err);
	/* The edit would turn a signature into a wrong one, which is fatal. */
	if (status == 0)
		status = signature_image_size(&image->contents, &unsigned_size, err);
	if (status < 0)
		return status;
	if (flags & MODRIG_FORCE_VERMAGIC)
		blank_vermagic(elf, copy, size);
	for (size_t i = 0; flags & MODRIG_FORCE_MODVERSIONS && i < COUNT_OF(version_sections);
	     i++) {
		size_t index = elf_find(elf, version_sections[i]);

		if (index)
			elf_hide_section(elf, index, copy);
	}
	*out = (struct bytes){ copy, (size_t)unsigned_size };
	return 0;
}

static int hand_over_memory(struct modrig_image *image, const char *parameters, unsigned flags,
			    struct modrig_error *err)
{
	struct bytes whole = { 0 };
	int status = image_decode(image, err);

	if (status == 0 && flags & FORCE_FLAGS)
		status = make_forced_copy(image, flags, &whole, err);
	else if (status == 0)
		status = source_read(&image->contents, 0, image->contents.size, &image->arena,
				     &whole, err);
	return status < 0 ? status : -kernel_init_module(whole.data, whole.size, parameters);
}

static int hand_over_file(const struct modrig_image *image, const char *parameters, unsigned flags)
{
	return -kernel_finit_module(
		image->file.fd, parameters,
		(flags & MODRIG_FORCE_VERMAGIC ? KERNEL_IGNORE_VERMAGIC : 0U) |
			(flags & MODRIG_FORCE_MODVERSIONS ? KERNEL_IGNORE_MODVERSIONS : 0U) |
			(image->codec != CODEC_NONE ? KERNEL_COMPRESSED_FILE : 0U));
}

static bool should_let_kernel_decode(struct modrig_image *image)
{
	char *format;

	if (running_read("/sys/module/compression", &image->arena, &format, NULL) < 0)
		return !codec_is_built_in(image->codec); /* /sys may just not be mounted. */
	return str_equal(format, codec_name(image->codec)) &&
	       (codec_suits_kernel(image->head) || !codec_is_built_in(image->codec));
}

/*
 * The kernel decodes only a file's first stream. It refuses such a part as truncated or, since it
 * looks for the signature first, as unsigned. A part that lacks only the signature can get as far
 * as init, so then no errno counts that a driver might give.
 */
static bool refused_only_a_part(struct modrig_image *image, int code)
{
	const struct elf *elf = &image->elf;

	return (code == ENOEXEC || code == EKEYREJECTED || code == EPERM) &&
	       image->codec != CODEC_NONE && image_parse(image, NULL) == 0 &&
	       image->decoder.first_stream_size < (code == EKEYREJECTED
							   ? image->contents.size
							   : elf->table_offset + elf->table.size);
}

int handover(struct modrig_image *image, const char *parameters, unsigned flags,
	     struct modrig_error *err)
{
	/* Security policies that judge a module's origin accept only a file, so prefer that. */
	if (image->file.fd >= 0 &&
	    (image->codec == CODEC_NONE || should_let_kernel_decode(image))) {
		int code = hand_over_file(image, parameters, flags);
		bool nobody_decodes = code == EOPNOTSUPP && !codec_is_built_in(image->codec);
		/* A driver's init may say ENOSYS too; a kernel that has the call says EBADF. */
		bool lacks_call = code == ENOSYS && kernel_finit_module(-1, "", 0) == -ENOSYS;

		if (!lacks_call && !nobody_decodes && !refused_only_a_part(image, code))
			return code;
	}
	return hand_over_memory(image, parameters, flags, err);
}
