/* Writing a bundle. Every path is resolved inside the output, so no link in it can lead out. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "boot/bundle.h"
#include "depgen/depgen.h"
#include "format/name.h"
#include "sys/file.h"
#include "sys/path.h"
#include "tree/image.h"
#include "tree/index_text.h"

#define COPY_BYTES (256U << 10)
#define TEMPORARY_NAME "/.modrig-bundle.tmp"

struct writer {
	struct bundle *bundle;
	const char *root;
	struct modrig_image image;
	char *buffer; /* Of COPY_BYTES. */
};

/* Another form of the same file is no rival, since storing the module removes it. */
static void check_present(struct bundle *bundle, const char *directory, const char *path)
{
	struct arena *arena = &bundle->arena;
	const char *name = name_of_module(arena, path);
	const struct modrig_module *chosen = name ? table_get(&bundle->members, name) : NULL;
	const char *own = chosen && chosen->path
				  ? bundle_module_path(bundle, chosen, name_suffix(path))
				  : NULL;
	const char *rival =
		own && !str_equal(own, path) ? arena_join(arena, directory, "/", path) : NULL;

	if (rival)
		bundle_warn_of_rival(bundle, rival, name);
}

int bundle_survey_output(struct bundle *bundle)
{
	struct arena *arena = &bundle->arena;
	struct list present = { 0 };
	struct stat source;
	struct stat target;
	const char *directory = path_in_root(arena, bundle->output_root, bundle->directory);

	if (!directory || stat(directory, &target) < 0)
		return 0;
	if (stat(bundle->tree->directory, &source) == 0 && source.st_dev == target.st_dev &&
	    source.st_ino == target.st_ino)
		return fail(bundle->err, EINVAL, "the bundle would overwrite its source, %s",
			    bundle->tree->directory);

	int status = walk_modules(directory, NULL, &bundle->tree->reporter, arena, &present,
				  bundle->err);

	LIST_EACH(const char *, path, &present)
		check_present(bundle, directory, path);
	LIST_EACH(const char *, path, &present)
		table_put(arena, &bundle->members, name_of_module(arena, path), path);
	return status;
}

static int copy_source(const struct writer *writer, const struct source *source, int fd,
		       const char *name)
{
	struct modrig_error *err = writer->bundle->err;
	int status = 0;

	for (uint64_t done = 0; done < source->size && status == 0; done += COPY_BYTES) {
		size_t size = source->size - done < COPY_BYTES ? (size_t)(source->size - done)
							       : COPY_BYTES;

		status = source_copy(source, done, size, writer->buffer, err);
		if (status == 0)
			status = file_write_all(fd, name, writer->buffer, size, err);
	}
	return status;
}

/* Where @path of the bundle is. Its last component, which may be a link, is not followed. */
static const char *locate(struct writer *writer, const char *path, const char **directory)
{
	struct arena *arena = &writer->bundle->arena;
	const char *base = path_base(path);

	*directory =
		path_in_root(arena, writer->root, arena_copy(arena, path, (size_t)(base - path)));
	return arena_join(arena, *directory, "/", base);
}

/* A file that is there is replaced and not written to, as it may be a link to one elsewhere. */
static int store(struct writer *writer, const char *path, const struct source *source)
{
	struct modrig_error *err = writer->bundle->err;
	const char *directory;
	const char *target = locate(writer, path, &directory);
	const char *temporary = arena_join(&writer->bundle->arena, directory, TEMPORARY_NAME);
	int status = target && temporary ? directory_make(directory, 0755, err) : fail_memory(err);

	if (status < 0)
		return status;
	unlink(temporary);

	int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

	if (fd < 0)
		return fail_errno(err, target);
	status = copy_source(writer, source, fd, target);
	if (close(fd) < 0 && status == 0)
		status = fail_errno(err, target);
	if (status == 0 && rename(temporary, target) < 0)
		status = fail_errno(err, target);
	if (status < 0)
		unlink(temporary);
	return status;
}

static int store_text(struct writer *writer, const char *path, const char *text)
{
	if (!path || !text || writer->bundle->arena.failed)
		return fail_memory(writer->bundle->err);

	const struct source source = source_of_memory(path, bytes_of(text));

	return store(writer, path, &source);
}

/* An earlier bundle may have left the module under another suffix, and that could win. */
static void remove_other_forms(struct writer *writer, const char *path)
{
	struct arena *arena = &writer->bundle->arena;
	const char *directory;
	const char *target = locate(writer, path, &directory);
	const char *suffix = target ? name_suffix(target) : NULL;
	const char *stem = suffix ? arena_copy(arena, target, (size_t)(suffix - target)) : NULL;

	for (enum codec codec = CODEC_NONE; stem && codec < CODEC_COUNT; codec++) {
		const char *other = arena_join(arena, stem, codec_suffix(codec));

		if (other && !str_equal(other, target))
			unlink(other);
	}
}

static int store_module(struct writer *writer, const struct modrig_bundle_file *file)
{
	struct modrig_image *image = &writer->image;
	bool decompress = writer->bundle->options.decompress;
	int status = image_open(image, AT_FDCWD, file->source, writer->bundle->err);

	if (status == 0 && decompress)
		status = image_decode(image, writer->bundle->err);
	if (status == 0)
		status = store(writer, file->path, decompress ? &image->contents : &image->file);
	if (status == 0)
		remove_other_forms(writer, file->path);
	image_close(image);
	return status;
}

static int store_file(struct writer *writer, const struct modrig_bundle_file *file)
{
	struct source source;

	if (str_equal(file->kind, "configuration"))
		return 0;
	if (str_equal(file->kind, "module"))
		return store_module(writer, file);

	int status = file_open(AT_FDCWD, file->source, &source, writer->bundle->err);

	if (status < 0)
		return status;
	status = store(writer, file->path, &source);
	close(source.fd);
	return status;
}

/* It gives the drivers of one device the priorities that they have in the source. */
static int store_order(struct writer *writer)
{
	struct bundle *bundle = writer->bundle;
	struct arena *arena = &bundle->arena;
	struct text order = { 0 };

	LIST_EACH(const struct modrig_module *, module, &bundle->listed) {
		const char *line = table_get(&bundle->members, module->name)
					   ? bundle_module_path(bundle, module, ".ko\n")
					   : NULL;

		text_add(&order, line ? line : "");
	}
	return store_text(writer, arena_join(arena, bundle->directory, "/modules.order"),
			  text_finish(&order, arena));
}

static int keep_earlier_choices(struct depgen *run, struct modrig_error *err)
{
	char *lines = NULL;
	int status =
		depgen_read_input(run->tree, "modules.dep", NULL, &run->arena, &lines, NULL, err);

	for (const char *line; (line = str_next_line(&lines));) {
		const char *colon = index_dep_colon(line);

		if (colon)
			depmod_rules_prefer(&run->rules, &run->arena,
					    arena_copy(&run->arena, line, (size_t)(colon - line)));
	}
	return status;
}

/* A namesake that was in the output already must not be indexed in place of ours. */
static int run_depmod(struct bundle *bundle, const struct modrig_tree *output)
{
	static const char *const no_config[] = { NULL };
	const struct modrig_depmod_options options = { .size = sizeof(options),
						       .config = no_config,
						       .no_cache = true };
	struct depgen run;
	int status = depgen_open(&run, output, &options, bundle->err);

	if (status == 0)
		status = keep_earlier_choices(&run, bundle->err);
	LIST_EACH(const struct modrig_bundle_file *, file, &bundle->files) {
		if (str_equal(file->kind, "module"))
			depmod_rules_prefer(&run.rules, &run.arena,
					    path_inside(file->path, bundle->directory));
	}
	if (status == 0)
		status = depgen_run(&run, bundle->err);
	depgen_close(&run);
	return status;
}

static int write_indexes(const struct writer *writer)
{
	const struct modrig_tree *source = writer->bundle->tree;
	const struct modrig_tree_options tree_options = { .size = sizeof(tree_options),
							  .root = writer->root,
							  .release = source->release,
							  .report = source->reporter.receive,
							  .report_data = source->reporter.data };
	struct modrig_tree *tree = NULL;
	int status = modrig_tree_open(&tree_options, &tree, writer->bundle->err);

	if (status == 0)
		status = run_depmod(writer->bundle, tree);
	modrig_tree_close(tree);
	return status;
}

int bundle_write(struct bundle *bundle)
{
	struct writer writer = { .bundle = bundle,
				 .root = bundle->output_root,
				 .buffer = arena_bytes(&bundle->arena, COPY_BYTES) };
	int status = writer.buffer ? 0 : fail_memory(bundle->err);

	LIST_EACH(const struct modrig_bundle_file *, file, &bundle->files) {
		if (status == 0)
			status = store_file(&writer, file);
	}
	image_release(&writer.image);
	/* Even without rules, so that those of an earlier bundle go. */
	if (status == 0)
		status = store_text(&writer, BUNDLE_RULES_FILE, bundle_rules_text(bundle));
	if (status == 0)
		status = store_order(&writer);
	return status < 0 ? status : write_indexes(&writer);
}
