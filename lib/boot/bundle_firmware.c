/* Which firmware goes into a bundle: for each name, the file that the kernel would take. */
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/str.h"
#include "boot/bundle.h"
#include "format/records.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/info.h"

#define FIRMWARE_DIRECTORY "/lib/firmware"
#define PLACE_COUNT 4

/* The kernel tries every place with one of these before it goes on to the next. */
static const char suffixes[][5] = { "", ".zst", ".xz" };

struct hunt {
	struct bundle *bundle;
	struct arena scratch;
	const char *const *places; /* PLACE_COUNT of them. */
	struct table found;        /* Names as a driver asks for them. */
};

static void add_matches(struct hunt *hunt, const char *directory, const char *pattern,
			struct list *paths)
{
	struct arena *arena = &hunt->scratch;
	struct list names = { 0 };

	if (!strpbrk(pattern, "*?[")) {
		list_add(arena, paths, arena_join(arena, directory, "/", pattern));
		return;
	}

	const char *real = path_in_root(arena, hunt->bundle->tree->root, directory);

	if (!real || directory_list(real, arena, &names, NULL) < 0)
		return;
	LIST_EACH(const char *, name, &names) {
		/* To the kernel, brackets are just part of a name. */
		bool matches = str_equal(pattern, name) || fnmatch(pattern, name, FNM_PERIOD) == 0;

		if (matches && paths->count < LIMIT_DIRECTORIES)
			list_add(arena, paths, arena_join(arena, directory, "/", name));
	}
}

/* Not glob(), which would follow an absolute link out of the root. */
static struct list expand(struct hunt *hunt, const char *place, char *pattern)
{
	struct list paths = { 0 };
	char *rest = NULL;

	list_add(&hunt->scratch, &paths, place);
	for (const char *part; (part = strtok_r(pattern, "/", &rest)); pattern = NULL) {
		struct list deeper = { 0 };

		LIST_EACH(const char *, directory, &paths)
			add_matches(hunt, directory, part, &deeper);
		paths = deeper;
	}
	return paths;
}

/* Looks in the output for what the kernel would try before @path, which is its try @attempt. */
static void check_output(struct hunt *hunt, size_t attempt, const char *asked, const char *path)
{
	struct bundle *bundle = hunt->bundle;
	struct arena *scratch = &hunt->scratch;

	for (size_t i = 0; bundle->output_root && i < attempt; i++) {
		const char *rival = arena_join(scratch, hunt->places[i % PLACE_COUNT], asked,
					       suffixes[i / PLACE_COUNT]);
		const char *real = path_in_root(scratch, bundle->output_root, rival);

		if (real && access(real, F_OK) == 0)
			bundle_warn_of_rival(bundle, real, path);
	}
}

static void look_in(struct hunt *hunt, size_t attempt, const char *name)
{
	const char *place = hunt->places[attempt % PLACE_COUNT];
	const char *suffix = suffixes[attempt / PLACE_COUNT];
	struct bundle *bundle = hunt->bundle;
	struct arena *scratch = &hunt->scratch;
	char *pattern = arena_join(scratch, name, suffix);
	struct list paths = place && pattern ? expand(hunt, place, pattern) : (struct list){ 0 };
	struct stat about;

	LIST_EACH(const char *, path, &paths) {
		const char *real = path_in_root(scratch, bundle->tree->root, path);

		/* The kernel passes over an empty file too. */
		if (!real || stat(real, &about) < 0 || !S_ISREG(about.st_mode) || !about.st_size)
			continue;

		const char *below = path + strlen(place);
		const char *asked = arena_copy(scratch, below, strlen(below) - strlen(suffix));
		const char *kept = arena_strdup(&bundle->arena, path);

		if (asked && kept && table_add(scratch, &hunt->found, asked) &&
		    table_add(&bundle->arena, &bundle->paths, kept)) {
			bundle_add_file(bundle, "firmware", arena_strdup(&bundle->arena, real),
					kept);
			check_output(hunt, attempt, asked, kept);
		}
	}
}

static int add_firmware(struct bundle *bundle, const char *module, const char *name)
{
	const struct modrig_tree *tree = bundle->tree;
	struct modrig_finding finding = { .level = MODRIG_LEVEL_WARNING, .module = module };
	struct hunt hunt = { .bundle = bundle };

	if (bundle_path_climbs(name) || strlen(name) > LIMIT_NAME_BYTES) {
		finding.kind = "bad-firmware-name";
		report(&tree->reporter, finding,
		       "%s: ignoring the firmware '%.200s': the kernel refuses such a name", module,
		       name);
		return 0;
	}

	const char *places[PLACE_COUNT] = {
		arena_join(&hunt.scratch, FIRMWARE_DIRECTORY "/updates/", tree->release),
		FIRMWARE_DIRECTORY "/updates",
		arena_join(&hunt.scratch, FIRMWARE_DIRECTORY "/", tree->release),
		FIRMWARE_DIRECTORY,
	};

	hunt.places = places;
	for (size_t attempt = 0; attempt < COUNT_OF(suffixes) * PLACE_COUNT; attempt++)
		look_in(&hunt, attempt, name);

	int status = arena_check(&hunt.scratch, bundle->err);

	finding.kind = "missing-firmware";
	if (status == 0 && !hunt.found.count)
		report(&tree->reporter, finding,
		       "%s may need the firmware %s, which is not in %s%s", module, name,
		       tree->root ? tree->root : "", FIRMWARE_DIRECTORY);
	arena_release(&hunt.scratch);
	return status;
}

int bundle_choose_firmware(struct bundle *bundle, const struct modrig_module *module)
{
	struct arena scratch = { 0 };
	struct bytes records = { 0 };
	int status = module->path || module->builtin
			     ? info_records(bundle->tree, module, &scratch, &records, bundle->err)
			     : 0;

	for (const char *name; status == 0 && (name = records_next_value(&records, "firmware"));)
		status = add_firmware(bundle, module->name, name);
	arena_release(&scratch);
	return status;
}
