#include "tree/image.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "format/records.h"
#include "format/symbols.h"
#include "sys/file.h"

static int read_head(const struct source *source, struct arena *arena, struct bytes *out,
		     struct modrig_error *err)
{
	return source_read(source, 0, source->size < ELF_HEAD_BYTES ? source->size : ELF_HEAD_BYTES,
			   arena, out, err);
}

static int begin(struct modrig_image *image, struct source file, struct modrig_error *err)
{
	int status;

	image->is_open = true;
	image->file = file;
	image->file.name = arena_strdup(&image->arena, file.name);
	if (!image->file.name)
		status = fail_memory(err);
	else if (file.size > LIMIT_MODULE_BYTES)
		status = fail(err, EFBIG, "%s: larger than the limit of %u MiB", file.name,
			      LIMIT_MODULE_BYTES >> 20);
	else
		status = read_head(&image->file, &image->arena, &image->head, err);
	if (status < 0)
		image_close(image);
	else
		image->codec = codec_detect(image->head);
	return status;
}

int image_open(struct modrig_image *image, int directory, const char *path,
	       struct modrig_error *err)
{
	struct source file;
	int status = file_open(directory, path, &file, err);

	return status < 0 ? status : begin(image, file, err);
}

int image_open_memory(struct modrig_image *image, const char *name, struct bytes data,
		      struct modrig_error *err)
{
	return begin(image, source_of_memory(name, data), err);
}

int image_read_file(struct modrig_image *image, struct bytes *out, struct modrig_error *err)
{
	int status = image->stored.data ? 0
					: source_read(&image->file, 0, image->file.size,
						      &image->arena, &image->stored, err);

	*out = image->stored;
	return status;
}

int image_decode(struct modrig_image *image, struct modrig_error *err)
{
	const struct source *file = &image->file;
	const struct text *output = &image->decoder.output;
	struct bytes compressed;

	if (image->is_decoded)
		return 0;
	image->contents = *file;
	if (image->codec != CODEC_NONE) {
		int status = image_read_file(image, &compressed, err);

		if (status == 0)
			status = decoder_run(&image->decoder, file->name, compressed, err);
		if (status < 0)
			return status;
		image->contents = source_of_memory(
			file->name, (struct bytes){ (const uint8_t *)output->data, output->size });
	}
	image->is_decoded = true;
	return 0;
}

int image_parse(struct modrig_image *image, struct modrig_error *err)
{
	if (image->is_parsed)
		return 0;

	struct bytes head = image->head;
	int status = image_decode(image, err);

	if (status == 0 && image->codec != CODEC_NONE)
		status = read_head(&image->contents, &image->arena, &head, err);
	if (status == 0)
		status = elf_open(&image->elf, &image->contents, head, &image->arena, err);
	image->is_parsed = status == 0;
	return status;
}

int image_modinfo(struct modrig_image *image, struct bytes *out, struct modrig_error *err)
{
	int status = image_parse(image, err);

	return status < 0 ? status : records_read(&image->elf, ".modinfo", out, err);
}

void image_close(struct modrig_image *image)
{
	if (image->is_open && image->file.fd >= 0)
		close(image->file.fd);
	arena_reset(&image->arena);
	*image = (struct modrig_image){ .arena = image->arena, .decoder = image->decoder };
}

void image_release(struct modrig_image *image)
{
	image_close(image);
	arena_release(&image->arena);
	decoder_release(&image->decoder);
}

int modrig_image_open(const char *path, struct modrig_image **out, struct modrig_error *err)
{
	struct modrig_image *image = calloc(1, sizeof(*image));
	int status = image ? image_open(image, AT_FDCWD, path, err) : fail_memory(err);

	if (status == 0)
		status = image_parse(image, err);
	if (status == 0)
		*out = image;
	else
		modrig_image_close(image);
	return status;
}

void modrig_image_close(struct modrig_image *image)
{
	if (image)
		image_release(image);
	free(image);
}

int modrig_image_symbols(struct modrig_image *image, enum modrig_symbol_kind kind,
			 const struct modrig_symbols **out, struct modrig_error *err)
{
	struct symbols all = { 0 };
	struct arena arena = { 0 };
	struct list copies = { 0 };
	int status = symbols_read_all(&image->elf, &all, err);
	const struct list *wanted = kind == MODRIG_SYMBOLS_EXPORTS   ? &all.exports
				    : kind == MODRIG_SYMBOLS_IMPORTS ? &all.imports
								     : &all.versions;

	LIST_EACH(const struct modrig_symbol *, symbol, wanted)
		list_add(&arena, &copies, symbol_copy(&arena, symbol));

	struct modrig_symbols symbols = LIST_VIEW(copies);

	return arena_publish(&arena, status, symbols, out, err);
}
