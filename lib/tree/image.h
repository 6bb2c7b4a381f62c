/* A module file. One struct can go through many files in turn, reusing its buffers. */
#pragma once

#include "format/codec.h"
#include "format/elf.h"

/* A zeroed image is closed and ready. */
struct modrig_image {
	bool is_open;
	struct arena arena; /* Reset by image_close(). */
	struct decoder decoder;

	/* After image_open(). The descriptor is -1 if the data came from a pipe. */
	struct source file;
	struct bytes head;
	enum codec codec;
	struct bytes stored; /* After image_read_file(). */

	/* After image_decode(): the ELF file with any signature. */
	bool is_decoded;
	struct source contents;

	/* After image_parse(). */
	bool is_parsed;
	struct elf elf;
};

/* Opens @path, relative to @directory or AT_FDCWD, and reads just enough to tell its codec. */
int image_open(struct modrig_image *image, int directory, const char *path,
	       struct modrig_error *err);

/* The same for data that the caller holds, or has put in the image's arena. */
int image_open_memory(struct modrig_image *image, const char *name, struct bytes data,
		      struct modrig_error *err);

/* The whole file as it is stored, which is read once. */
int image_read_file(struct modrig_image *image, struct bytes *out, struct modrig_error *err);

/* Each does the steps before it as needed, and nothing when repeated. */
int image_decode(struct modrig_image *image, struct modrig_error *err);
int image_parse(struct modrig_image *image, struct modrig_error *err);

/* Parses, and reads the .modinfo records. */
int image_modinfo(struct modrig_image *image, struct bytes *out, struct modrig_error *err);

/* Ends the use of one file, and keeps the buffers. */
void image_close(struct modrig_image *image);
void image_release(struct modrig_image *image);
