#include "check/target.h"

#include "base/str.h"
#include "format/machine.h"
#include "format/name.h"
#include "format/symvers.h"
#include "sys/kernel.h"
#include "sys/running.h"
#include "tree/lookup.h"

#define SAMPLES 3U

struct target target_begin(struct modrig_tree *tree, struct arena *arena, bool is_running)
{
	struct target target = {
		.tree = tree, .arena = arena, .is_running = is_running, .release = tree->release
	};
	struct utsname identity;
	struct list loaded = { 0 };

	if (is_running && kernel_identity(&identity) == 0) {
		const char *release = arena_strdup(arena, identity.release);

		target.release = release ? release : target.release;
		target.build.machine = machine_of_uname(identity.machine);
	}
	if (is_running)
		running_modules(NULL, arena, &loaded, NULL);
	LIST_EACH(const struct modrig_loaded *, module, &loaded) {
		table_add(arena, &target.present, module->name);
		if (strchr(module->taints, 'P'))
			table_add(arena, &target.tainted, module->name);
	}
	target.lacks_livepatch = is_running && running_has_directory("/sys/kernel") &&
				 !running_has_directory("/sys/kernel/livepatch");
	return target;
}

static bool read_build(const struct target *target, const char *file, struct build *out)
{
	const char *path = tree_file(target->tree, target->arena, file);
	struct modrig_image image = { 0 };
	struct subject sample = { 0 };

	if (path)
		subject_open(&image, path, &sample);

	bool fits = !sample.flaw && subject_is_for(&sample, target->release);

	if (fits)
		*out = (struct build){ arena_strdup(target->arena, sample.machine),
				       arena_strdup(target->arena, sample.vermagic),
				       sample.record_size, sample.has_layout_crc,
				       sample.layout_crc };
	image_release(&image);
	return fits && out->machine && out->vermagic;
}

static bool builds_agree(const struct build *a, const struct build *b)
{
	return str_equal(a->machine, b->machine) && str_equal(a->vermagic, b->vermagic) &&
	       a->record_size == b->record_size && a->layout_crc == b->layout_crc;
}

/* Any one of them may be the odd module out, so of several, two must agree. */
void target_sample(struct target *target, const struct list *files)
{
	struct build samples[SAMPLES];
	const struct build *chosen = NULL;
	struct list own = { 0 };
	size_t count = 0;

	LIST_EACH(const char *, file, files) {
		if (str_after(file, "kernel/"))
			list_add(target->arena, &own, file);
	}

	size_t tries = own.count < SAMPLES ? own.count : SAMPLES;

	for (size_t i = 0; i < tries && !chosen; i++) {
		if (!read_build(target, own.items[own.count * (2 * i + 1) / (2 * tries)],
				&samples[count]))
			continue;
		for (size_t earlier = 0; earlier < count; earlier++) {
			if (builds_agree(&samples[earlier], &samples[count]))
				chosen = &samples[earlier];
		}
		count++;
	}
	if (count == 1)
		chosen = &samples[0];

	const char *machine = target->build.machine;

	if (chosen && (!machine || str_equal(machine, chosen->machine)))
		target->build = *chosen;
}

static void add_provider(struct target *target, struct provider value)
{
	const char *name = value.symbol->name;
	struct provider *provider = arena_new(target->arena, struct provider);
	void **place = provider ? table_place(target->arena, &target->providers, name, strlen(name))
				: NULL;

	if (place) {
		*provider = value;
		provider->is_proprietary |= value.owner && table_get(&target->tainted, value.owner);
		provider->next = *place;
		*place = provider;
	}
}

void target_add_listed(struct target *target, const struct list *exports)
{
	bool knew_exports = target->knows_exports;

	table_reserve(target->arena, &target->providers, exports->count);
	LIST_EACH(const struct listed_export *, export, exports) {
		const char *owner =
			export->owner ? name_of_module(target->arena, export->owner) : NULL;

		if (owner || (!export->owner && !knew_exports))
			add_provider(target, (struct provider){ .symbol = &export->symbol,
								.owner = owner });
		target->knows_exports |= !export->owner;
	}
}

void target_add_running(struct target *target)
{
	struct list exports = { 0 };
	char *text;

	if (running_read("/proc/kallsyms", target->arena, &text, NULL) == 0)
		symbol_map_parse(text, target->arena, &exports);
	target_add_listed(target, &exports);
}

void target_add_module(struct target *target, const struct subject *subject)
{
	struct provider provider = { .owner = subject->name,
				     .has_file = true,
				     .is_proprietary = subject_is_proprietary(subject) };

	table_add(target->arena, &target->read_files, subject->name);
	LIST_EACH(const struct modrig_symbol *, symbol, &subject->exports) {
		provider.symbol = symbol;
		add_provider(target, provider);
	}
}

static void read_exports(struct target *target, const struct modrig_module *module)
{
	struct modrig_image image = { 0 };
	struct list exports = { 0 };
	struct subject subject;
	const char *path = module->path;

	if (!path || !table_add(target->arena, &target->read_files, module->name) ||
	    tree_locate(target->arena, &path, NULL) < 0)
		return;
	subject_open(&image, path, &subject);
	LIST_EACH(const struct modrig_symbol *, symbol, &subject.exports)
		list_add(target->arena, &exports, symbol_copy(target->arena, symbol));
	subject.name = module->name;
	subject.exports = exports;
	target_add_module(target, &subject);
	image_release(&image);
}

static void consult_index(struct target *target, const char *symbol)
{
	const char *request = arena_join(target->arena, "symbol:", symbol);
	struct list modules = { 0 };
	enum modrig_match match;

	if (request && tree_lookup(target->tree, request, MODRIG_LOOKUP_NO_CONFIG, target->arena,
				   &modules, &match, NULL) == 0) {
		LIST_EACH(const struct modrig_module *, module, &modules)
			read_exports(target, module);
	}
}

bool target_has(const struct target *target, const struct provider *provider)
{
	return !provider->owner || (provider->has_file && target->files_are_present) ||
	       table_get(&target->present, provider->owner);
}

static const struct provider *choose(const struct target *target,
				     const struct modrig_symbol *import)
{
	const struct provider *best = NULL;
	int best_score = -1;

	for (const struct provider *provider = table_get(&target->providers, import->name);
	     provider; provider = provider->next) {
		int score = !provider->owner << 3 | target_has(target, provider) << 2 |
			    provider->has_file << 1 | (provider->symbol->crc == import->crc);

		if (score > best_score) {
			best = provider;
			best_score = score;
		}
	}
	return best;
}

const struct provider *target_provider(struct target *target, const struct modrig_symbol *import)
{
	const struct provider *best = choose(target, import);

	if (target->knows_tree || (best && (!best->owner || best->has_file)))
		return best;
	consult_index(target, import->name);
	return choose(target, import);
}
