#include "tests/support/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef HAVE_XZ
#include <lzma.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "sys/file.h"

#define EXIT_HARD_ERROR 99 /* As Automake knows it. */

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("test set-up failed: ", stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	_exit(EXIT_HARD_ERROR);
}

static void make_parents(const char *path)
{
	char parent[PATH_MAX];

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
		mkdir(parent, 0755);
	}
}

void make_directory(const char *path)
{
	make_parents(path);
	if (mkdir(path, 0755) < 0 && errno != EEXIST)
		die("%s: %s", path, strerror(errno));
}

static void put(const char *path, int mode, struct bytes contents)
{
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | mode;
	int fd = open(path, flags, 0644);

	if (fd < 0) {
		make_parents(path);
		fd = open(path, flags, 0644);
	}
	if (fd < 0 || file_write_all(fd, path, contents.data, contents.size, NULL) < 0 || close(fd))
		die("%s: %s", path, strerror(errno));
}

void write_bytes(const char *path, struct bytes contents)
{
	put(path, O_TRUNC, contents);
}

void write_file(const char *path, const char *contents)
{
	put(path, O_TRUNC, bytes_of(contents));
}

void append_file(const char *path, const char *contents)
{
	put(path, O_APPEND, bytes_of(contents));
}

char *read_file(struct arena *arena, const char *path, size_t *size)
{
	struct modrig_error err;
	char *contents = NULL;
	int status = file_read(path, arena, &contents, size, &err);

	if (status < 0 && !file_is_absent(status))
		die("%s", err.message);
	return status < 0 ? NULL : contents;
}

bool file_exists(const char *path)
{
	struct stat info;

	return lstat(path, &info) == 0;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
	(void)info;
	(void)kind;
	(void)place;
	return remove(path);
}

void remove_tree(const char *path)
{
	if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) < 0 && errno != ENOENT)
		die("removing %s: %s", path, strerror(errno));
}

/* Gives the size written to @to, or 0. */
static size_t encode(enum codec codec, struct bytes in, uint8_t *to, size_t room)
{
	size_t size = 0;

	if (codec == CODEC_NONE) {
		size = in.size < room ? in.size : room;
		memcpy(to, in.data, size);
	}
#ifdef HAVE_ZLIB
	z_stream stream = { .next_in = in.data,
			    .avail_in = (uInt)in.size,
			    .next_out = to,
			    .avail_out = (uInt)room };

	if (codec == CODEC_GZIP &&
	    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK) {
		size = deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0;
		deflateEnd(&stream);
	}
#endif
#ifdef HAVE_XZ
	if (codec == CODEC_XZ && lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, in.data,
							 in.size, to, &size, room) != LZMA_OK)
		size = 0;
#endif
#ifdef HAVE_ZSTD
	if (codec == CODEC_ZSTD &&
	    ZSTD_isError(size = ZSTD_compress(to, room, in.data, in.size, 1)))
		size = 0;
#endif
	return size;
}

void compress_bytes(enum codec codec, struct bytes in, struct text *out)
{
	size_t room = in.size + in.size / 8 + 1024;
	char *to = text_reserve(out, room);
	size_t size = to ? encode(codec, in, (uint8_t *)to, room) : 0;

	if (!size)
		die("cannot compress with %s", codec_name(codec));
	out->size += size;
}
