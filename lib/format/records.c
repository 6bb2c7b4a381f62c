#include "format/records.h"

#include "base/str.h"

int records_read(const struct elf *elf, const char *section, struct bytes *out,
		 struct modrig_error *err)
{
	struct bytes records;
	int status = elf_read(elf, elf_find(elf, section), &records, err);

	if (status < 0)
		return status;
	if (records.size && records.data[records.size - 1] != '\0') {
		records.data = (uint8_t *)arena_copy(elf->arena, records.data, records.size);
		records.size++;
		if (!records.data)
			return fail_memory(err);
	}
	*out = records;
	return 0;
}

const char *records_next(struct bytes *records)
{
	const char *record;

	while ((record = bytes_string(*records, 0))) {
		size_t size = strlen(record) + 1;

		*records = (struct bytes){ records->data + size, records->size - size };
		if (size > 1)
			break;
	}
	return record;
}

const char *records_next_value(struct bytes *records, const char *key)
{
	for (const char *record; (record = records_next(records));) {
		const char *rest = record[0] == key[0] ? str_after(record, key) : NULL;

		if (rest && *rest == '=')
			return rest + 1;
	}
	return NULL;
}
