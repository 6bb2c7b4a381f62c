/* Module files that are not what they should be. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "format/records.h"
#include "format/symbols.h"
#include "tests/unit/unit.h"
#include "tree/image.h"

#define SPEC "export:a,gpl,ns=N,crc=1 import:b,crc=2 alias=x "

static int read_all_of(struct bytes file)
{
	struct modrig_image image = { 0 };
	struct symbols symbols;
	struct bytes records;
	int status = image_open_memory(&image, "m.ko", file, &test_error);

	if (status == 0)
		status = image_modinfo(&image, &records, &test_error);
	while (status == 0 && records_next(&records))
		continue;
	if (status == 0)
		status = symbols_read_all(&image.elf, &symbols, &test_error);
	image_release(&image);
	return status;
}

static const struct {
	size_t offset;
	uint8_t value;
	const char *message;
} headers[] = {
	{ EI_MAG1, 'e', "m.ko: not an ELF file" },
	{ EI_CLASS, 3, "class or byte order" },
	{ EI_DATA, 0, "class or byte order" },
	{ offsetof(Elf64_Ehdr, e_type), ET_DYN, "not a relocatable" },
	{ offsetof(Elf64_Ehdr, e_shentsize), 40, "size of section header" },
	{ offsetof(Elf64_Ehdr, e_shoff) + 7, 0xff, "truncated" },
	{ offsetof(Elf64_Ehdr, e_shnum), 0, "no section table" },
	{ offsetof(Elf64_Ehdr, e_shnum), 0xff, "truncated" },
	{ offsetof(Elf64_Ehdr, e_shstrndx), 0xff, "out of range" },
	{ offsetof(Elf64_Ehdr, e_shstrndx), 0, "section names" },
};

TEST_EACH(a_bad_header_is_named, headers)
{
	struct text file = { 0 };

	module_make("m", SPEC, &file);
	file.data[headers[_i].offset] = (char)headers[_i].value;
	assert_fails(read_all_of(bytes_in(&file)), ENOEXEC, headers[_i].message);
	text_release(&file);
}

static const char *const forms[] = {
	SPEC,
	SPEC "class:32 order:big versions:extended exports:flags",
	SPEC "symbols:stripped",
};

TEST_EACH(every_truncation_is_refused, forms)
{
	struct text file = { 0 };
	size_t refused = 0;

	module_make("m", forms[_i], &file);
	for (struct bytes part = { (const uint8_t *)file.data, 0 }; part.size < file.size;
	     part.size++)
		refused += read_all_of(part) == -ENOEXEC;
	ck_assert_uint_eq(refused, file.size);
	assert_ok(read_all_of(bytes_in(&file)));
	text_release(&file);
}

TEST_EACH(any_damaged_byte_is_harmless_or_refused, forms)
{
	struct text file = { 0 };
	size_t refused = 0;

	module_make("m", forms[_i], &file);
	for (size_t at = 0; at < file.size; at++) {
		file.data[at] = (char)~file.data[at];

		int status = read_all_of(bytes_in(&file));

		if (status != 0 && status != -ENOEXEC)
			ck_abort_msg("byte %zu: %s", at, test_error.message);
		refused += status < 0;
		file.data[at] = (char)~file.data[at];
	}
	ck_assert_uint_gt(refused, 50);
	text_release(&file);
}

TEST(records_skip_padding_and_match_whole_keys)
{
	static const char section[] = "\0aliases=no\0alias=one\0\0\0alias=\0alias=a=b\nc";
	struct bytes records = { (const uint8_t *)section, sizeof(section) };

	ck_assert_str_eq(records_next_value(&records, "alias"), "one");
	ck_assert_str_eq(records_next_value(&records, "alias"), "");
	ck_assert_str_eq(records_next_value(&records, "alias"), "a=b\nc");
	ck_assert_ptr_null(records_next_value(&records, "alias"));
}

TEST(a_file_truncated_after_opening_gives_an_error)
{
	const struct modrig_symbols *symbols = NULL;
	struct modrig_image *image;

	module_write("m.ko", SPEC "pad:100000");
	assert_ok(modrig_image_open("m.ko", &image, &test_error));
	ck_assert_int_eq(truncate("m.ko", 100), 0);
	assert_fails(modrig_image_symbols(image, MODRIG_SYMBOLS_EXPORTS, &symbols, &test_error),
		     EIO, "m.ko: truncated while being read");
	ck_assert_ptr_null(symbols);
	modrig_image_close(image);
}

TEST(only_a_regular_file_within_the_limit_is_opened)
{
	struct modrig_image *image = NULL;

	write_file("huge.ko", "");
	assert_fails(modrig_image_open("huge.ko", &image, &test_error), ENOEXEC, "empty");
	ck_assert_int_eq(truncate("huge.ko", (off_t)LIMIT_MODULE_BYTES + 1), 0);
	ck_assert_int_eq(mkfifo("pipe.ko", 0600), 0);
	assert_fails(modrig_image_open("huge.ko", &image, &test_error), EFBIG, "limit");
	assert_fails(modrig_image_open("pipe.ko", &image, &test_error), EINVAL,
		     "not a regular file");
	assert_fails(modrig_image_open(".", &image, &test_error), EISDIR, ".: ");
	assert_fails(modrig_image_open("absent.ko", &image, &test_error), ENOENT, "absent.ko: ");
	ck_assert_ptr_null(image);
}
