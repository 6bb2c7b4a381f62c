#include "tree/info.h"

#include <fcntl.h>

#include "base/str.h"
#include "base/table.h"
#include "format/name.h"
#include "format/records.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/lookup.h"

#define HEX_BYTES_PER_LINE 20
#define HEX_LINE_BREAK "\n\t\t"

static void declare(struct arena *arena, struct table *by_name, struct list *parameters,
		    const char *text, bool is_type)
{
	char *name = arena_strdup(arena, text);
	char *colon = name ? strchr(name, ':') : NULL;

	if (!colon)
		return;
	*colon = '\0';

	struct modrig_parameter *parameter = table_get(by_name, name);

	if (!parameter) {
		parameter = arena_new(arena, struct modrig_parameter);
		if (!list_add(arena, parameters, parameter))
			return;
		parameter->name = name;
		table_put(arena, by_name, name, parameter);
	}
	*(is_type ? &parameter->type : &parameter->description) = colon + 1;
}

void info_parameters(struct bytes records, struct arena *arena, struct list *parameters)
{
	struct table by_name = { 0 };
	size_t first = parameters->count;

	for (const char *record, *text; (record = records_next(&records));) {
		if ((text = str_after(record, "parm=")))
			declare(arena, &by_name, parameters, text, false);
		else if ((text = str_after(record, "parmtype=")))
			declare(arena, &by_name, parameters, text, true);
	}
	/* gcc emits the records last first, so this is usually the order of the source. */
	for (size_t end = parameters->count; first + 1 < end; first++) {
		void *item = parameters->items[--end];

		parameters->items[end] = parameters->items[first];
		parameters->items[first] = item;
	}
}

static int read_builtin_file(struct modrig_tree *tree, struct bytes *out, struct modrig_error *err)
{
	struct arena *arena = &tree->arena;
	int status = 0;

	pthread_mutex_lock(&tree->lock);
	if (!tree->builtin_records) {
		const char *path = tree_file(tree, arena, "modules.builtin.modinfo");

		status = path ? file_read(path, arena, &tree->builtin_records,
					  &tree->builtin_records_size, err)
			      : fail_memory(err);
	}
	*out = tree->builtin_records ? (struct bytes){ (const uint8_t *)tree->builtin_records,
						       tree->builtin_records_size + 1 }
				     : bytes_of("");
	pthread_mutex_unlock(&tree->lock);
	/* Kernels before 5.2 have no such file. */
	return file_is_absent(status) ? 0 : status;
}

/* Unrelated built-ins can share a name such as "core"; @first_only keeps to the first of them. */
static int builtin_records(struct modrig_tree *tree, const char *name, bool first_only,
			   struct arena *arena, struct bytes *out, struct modrig_error *err)
{
	struct text own = { 0 };
	struct bytes all;
	int status = read_builtin_file(tree, &all, err);

	for (const char *record; (record = records_next(&all));) {
		const char *rest = record[0] == name[0] ? str_after(record, name) : NULL;

		if (rest && *rest == '.')
			text_add_bytes(&own, rest + 1, strlen(rest));
		else if (first_only && own.size)
			break;
	}
	out->size = own.size;
	out->data = (const uint8_t *)text_finish(&own, arena);
	return status < 0 ? status : arena_check(arena, err);
}

int info_builtin_records(struct modrig_tree *tree, const char *name, struct arena *arena,
			 struct bytes *out, struct modrig_error *err)
{
	return builtin_records(tree, name, false, arena, out, err);
}

int info_open(const struct modrig_module *module, struct modrig_image *image, struct arena *arena,
	      struct modrig_error *err)
{
	const char *path = module->path;

	if (!path)
		return fail(err, ENOENT, "Module %s not found.", module->name);

	int status = image_open(image, AT_FDCWD, path, err);

	if (status == -ENOENT && tree_locate(arena, &path, err) == 0)
		status = image_open(image, AT_FDCWD, path, err);
	return status;
}

int info_records(struct modrig_tree *tree, const struct modrig_module *module, struct arena *arena,
		 struct bytes *out, struct modrig_error *err)
{
	if (module->builtin && !module->path)
		return info_builtin_records(tree, module->name, arena, out, err);

	struct modrig_image image = { 0 };
	struct bytes records = { 0 };
	int status = info_open(module, &image, arena, err);

	if (status == 0)
		status = image_modinfo(&image, &records, err);
	if (status == 0)
		*out = (struct bytes){ (uint8_t *)arena_copy(arena, records.data, records.size),
				       records.size };
	image_release(&image);
	return status < 0 ? status : arena_check(arena, err);
}

struct collector {
	struct arena *arena;
	const char *only;
	struct list fields;
};

static bool wants(const struct collector *collector, const char *key)
{
	return !collector->only || str_equal(collector->only, key);
}

static void add_field(struct collector *collector, const char *key, const char *value)
{
	struct modrig_field *field =
		wants(collector, key) ? arena_new(collector->arena, struct modrig_field) : NULL;

	if (field && list_add(collector->arena, &collector->fields, field))
		*field = (struct modrig_field){ key, value };
}

static void add_records(struct collector *collector, struct bytes records, struct modrig_info *out)
{
	const char *only = collector->only;
	struct list parameters = { 0 };

	if (wants(collector, "parm"))
		info_parameters(records, collector->arena, &parameters);
	out->parameters = (struct modrig_parameters)LIST_VIEW(parameters);
	for (const char *record; (record = records_next(&records));) {
		if (only && (record[0] != only[0] || !str_after(record, only)))
			continue;

		char *key = arena_strdup(collector->arena, record);
		char *value = key ? strchrnul(key, '=') : NULL;

		if (!value)
			return;
		if (*value)
			*value++ = '\0';
		add_field(collector, key, value);
	}
}

const char *info_hex(struct arena *arena, struct bytes bytes)
{
	size_t breaks = bytes.size / HEX_BYTES_PER_LINE * strlen(HEX_LINE_BREAK);
	char *text = arena_array(arena, bytes.size + breaks / 3 + 1, 3);
	char *end = text;

	for (size_t i = 0; text && i < bytes.size; i++) {
		if (i)
			*end++ = ':';
		if (i && i % HEX_BYTES_PER_LINE == 0)
			end = stpcpy(end, HEX_LINE_BREAK);
		*end++ = "0123456789ABCDEF"[bytes.data[i] >> 4];
		*end++ = "0123456789ABCDEF"[bytes.data[i] & 0xf];
	}
	return text;
}

static int add_signature(struct collector *collector, struct modrig_image *image,
			 struct modrig_error *err)
{
	struct arena *arena = collector->arena;
	struct signature signature;

	if (collector->only && !str_after(collector->only, "sig"))
		return 0;

	int status = signature_read(&image->contents, &image->arena, &signature, err);

	/* A malformed signature has no fields to show, and the rest is still worth having. */
	if (status < 0 || !signature.present)
		return status == -EBADMSG ? 0 : status;
	add_field(collector, "sig_id", signature.id_type);
	add_field(collector, "signer", arena_strdup(arena, signature.signer));
	add_field(collector, "sig_key", info_hex(arena, signature.key_id));
	add_field(collector, "sig_hashalgo", signature.hash);
	add_field(collector, "signature", info_hex(arena, signature.value));
	return 0;
}

int info_identify(const char *path, struct arena *arena, struct modrig_info *out,
		  struct modrig_error *err)
{
	int status = path_absolute(arena, path, &path, err);

	if (status == 0)
		*out = (struct modrig_info){ .name = name_of_module(arena, path), .path = path };
	return status < 0 ? status : arena_check(arena, err);
}

int info_of_image(struct modrig_image *image, const char *field, struct arena *arena,
		  struct modrig_info *out, struct modrig_error *err)
{
	struct collector collector = { .arena = arena, .only = field };
	struct bytes records = { 0 };
	int status = info_identify(image->file.name, arena, out, err);

	if (status == 0)
		status = image_modinfo(image, &records, err);
	if (status < 0)
		return status;
	if (!records.size && !elf_find(&image->elf, ".modinfo"))
		return fail(err, ENODATA, "%s: not a module: it has no .modinfo section",
			    image->file.name);
	add_records(&collector, records, out);
	status = add_signature(&collector, image, err);
	if (status == 0)
		status = arena_check(arena, err);
	if (status == 0)
		out->fields = (struct modrig_fields)LIST_VIEW(collector.fields);
	else
		out->parameters.count = 0;
	return status;
}

static int info_of_builtin(struct modrig_tree *tree, const char *name, const char *field,
			   struct arena *arena, struct modrig_info *out, struct modrig_error *err)
{
	struct collector collector = { .arena = arena, .only = field };
	struct bytes records;
	int status = builtin_records(tree, name, true, arena, &records, err);

	if (status < 0)
		return status;

	struct modrig_info info = { .name = arena_strdup(arena, name) };

	add_records(&collector, records, &info);
	info.fields = (struct modrig_fields)LIST_VIEW(collector.fields);
	if (!arena->failed)
		*out = info;
	return arena_check(arena, err);
}

int info_of_module(struct modrig_tree *tree, const struct modrig_module *module, const char *field,
		   struct modrig_image *image, struct arena *arena, struct modrig_info *out,
		   struct modrig_error *err)
{
	if (module->builtin && !module->path)
		return info_of_builtin(tree, module->name, field, arena, out, err);

	int status = info_open(module, image, arena, err);

	if (status == 0)
		status = info_of_image(image, field, arena, out, err);
	image_close(image);
	return status;
}

int modrig_image_info(struct modrig_image *image, const struct modrig_info **out,
		      struct modrig_error *err)
{
	struct arena arena = { 0 };
	struct modrig_info info = { 0 };
	int status = info_of_image(image, NULL, &arena, &info, err);

	return arena_publish(&arena, status, info, out, err);
}

int modrig_module_info(struct modrig_tree *tree, const struct modrig_module *module,
		       const struct modrig_info **out, struct modrig_error *err)
{
	struct modrig_image image = { 0 };
	struct arena arena = { 0 };
	struct modrig_info info = { 0 };
	int status = info_of_module(tree, module, NULL, &image, &arena, &info, err);

	image_release(&image);
	return arena_publish(&arena, status, info, out, err);
}
