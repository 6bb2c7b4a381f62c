/* The parallel pass of a check: reads each file, and keeps the little that is still in question. */
#include <stdlib.h>

#include "base/pool.h"
#include "check/check.h"
#include "format/signature.h"

struct pass {
	const struct check *check;
	struct arena *arenas;
	struct modrig_image *images;
};

static void keep_imports(const struct target *target, const struct subject *read,
			 struct arena *arena, struct subject *kept)
{
	LIST_EACH(const struct modrig_symbol *, import, &read->imports) {
		const struct provider *provider = table_get(&target->providers, import->name);

		if (provider && import_is_sound(read, import, provider))
			kept->uses_gpl_only |= provider->symbol->gpl_only;
		else
			list_add(arena, &kept->imports, symbol_copy(arena, import));
	}
}

static void keep(const struct target *target, const struct subject *read, struct arena *arena,
		 struct subject *kept)
{
	*kept = *read;
	kept->name = arena_strdup(arena, read->name);
	kept->path = arena_strdup(arena, read->path);
	kept->flaw = arena_strdup(arena, read->flaw);
	kept->machine = arena_strdup(arena, read->machine);
	kept->vermagic = arena_strdup(arena, read->vermagic);
	kept->license = arena_strdup(arena, read->license);
	kept->imports = kept->exports = kept->namespaces = (struct list){ 0 };
	keep_imports(target, read, arena, kept);
	LIST_EACH(const struct modrig_symbol *, export, &read->exports)
		list_add(arena, &kept->exports, symbol_copy(arena, export));
	LIST_EACH(const char *, name, &read->namespaces)
		list_add(arena, &kept->namespaces, arena_strdup(arena, name));
}

static int read_signature(const struct modrig_check_options *options, struct modrig_image *image,
			  struct arena *arena, struct candidate *candidate,
			  struct modrig_error *err)
{
	struct signature signature;
	struct bytes contents;
	int status = signature_read(&image->contents, &image->arena, &signature, err);

	if (status < 0 || !signature.present)
		return status;
	candidate->signer = arena_strdup(arena, signature.signer);
	candidate->trust = MODRIG_TRUST_UNKNOWN_KEY;
	if (!options->verify || !signature.message.size)
		return 0;
	status = source_read(&image->contents, 0, signature.image_size, &image->arena, &contents,
			     err);
	if (status == 0)
		candidate->trust = options->verify(options->data, contents.data, contents.size,
						   signature.message.data, signature.message.size);
	return status;
}

static void read_one(void *data, size_t index, unsigned worker)
{
	const struct pass *pass = data;
	struct candidate *candidate = pass->check->candidates.items[index];
	struct modrig_image *image = &pass->images[worker];
	struct arena *arena = &pass->arenas[worker];
	struct modrig_error damage;
	struct subject subject;

	subject_open(image, candidate->path, &subject);
	keep(&pass->check->target, &subject, arena, &candidate->subject);
	if (!subject.flaw &&
	    read_signature(&pass->check->options, image, arena, candidate, &damage) < 0)
		candidate->signature_damage = arena_strdup(arena, damage.message);
	image_close(image);
}

int candidates_read(struct check *check, struct arena *arenas, unsigned threads,
		    struct modrig_error *err)
{
	struct pass pass = { check, arenas, calloc(threads, sizeof(struct modrig_image)) };
	int status = 0;

	if (!pass.images)
		return fail_memory(err);
	pool_run(check->candidates.count, threads, read_one, &pass);
	for (unsigned i = 0; i < threads; i++) {
		image_release(&pass.images[i]);
		if (status == 0)
			status = arena_check(&arenas[i], err);
	}
	free(pass.images);
	return status;
}
