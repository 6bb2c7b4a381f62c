/* A context, and keeping its tree up to date. */
#include <stdio.h>
#include <unistd.h>

#include "kmod/layer.h"

static int snapshot_open(struct kmod_ctx *ctx, const char *directory)
{
	const struct modrig_tree_options options = { .size = sizeof(options),
						     .directory = directory,
						     .config = writable(ctx->config_paths),
						     .report = logger_finding,
						     .report_data = &ctx->logger };
	struct snapshot *snapshot = calloc(1, sizeof(*snapshot));
	struct modrig_error err;
	int status = snapshot ? logged(ctx, modrig_tree_open(&options, &snapshot->tree, &err), &err)
			      : -ENOMEM;

	if (status < 0) {
		free(snapshot);
		return status;
	}
	snapshot->references = 1;
	snapshot_drop(ctx->snapshot);
	ctx->snapshot = snapshot;
	return 0;
}

struct snapshot *snapshot_hold(const struct kmod_ctx *ctx)
{
	ctx->snapshot->references++;
	return ctx->snapshot;
}

void snapshot_drop(struct snapshot *snapshot)
{
	if (snapshot && --snapshot->references == 0) {
		modrig_tree_close(snapshot->tree);
		free(snapshot);
	}
}

/*
 * Everything is read at once, as callers fork, close descriptors and change their root without
 * telling us. The stamp is taken first, so a depmod that runs meanwhile is seen the next time.
 */
static int refresh(struct kmod_ctx *ctx)
{
	uint64_t stamp = modrig_tree_stamp(ctx->snapshot->tree, MODRIG_STAMP_INDEXES);
	struct modrig_error err;
	int status = 0;

	if (ctx->snapshot->is_read && stamp == ctx->snapshot->index_stamp)
		return 0;
	if (ctx->snapshot->is_read)
		status = snapshot_open(ctx, ctx->directory);
	if (status < 0)
		return status;
	status = modrig_tree_preload(ctx->snapshot->tree, &err);
	ctx->snapshot->is_read = true;
	/* What failed for want of memory or descriptors is tried again. */
	ctx->snapshot->index_stamp = status < 0 ? ~stamp : stamp;
	return logged(ctx, status, &err);
}

struct modrig_tree *context_tree(const struct kmod_ctx *ctx)
{
	if (!ctx->is_pinned)
		refresh(writable(ctx));
	return ctx->snapshot->tree;
}

char *absolute_copy(const char *path)
{
	if (path[0] == '/' || !path[0])
		return strdup(path);

	char *here = getcwd(NULL, 0);
	char *whole;

	if (!here || asprintf(&whole, "%s/%s", here, path) < 0)
		whole = NULL;
	free(here);
	return whole;
}

/* They are read later, perhaps from another working directory. */
static bool copy_config_paths(struct kmod_ctx *ctx, const char *const *paths)
{
	size_t count = 0;

	while (paths[count])
		count++;
	ctx->config_paths = calloc(count + 1, sizeof(*ctx->config_paths));

	bool copied = ctx->config_paths;

	for (size_t i = 0; copied && i < count; i++)
		copied = (ctx->config_paths[i] = absolute_copy(paths[i]));
	return copied;
}

struct kmod_ctx *kmod_new(const char *dirname, const char *const *config_paths)
{
	struct kmod_ctx *ctx = calloc(1, sizeof(*ctx));

	if (!ctx)
		return NULL;
	ctx->references = 1;
	logger_start(&ctx->logger);
	if ((config_paths && !copy_config_paths(ctx, config_paths)) ||
	    snapshot_open(ctx, dirname) < 0 ||
	    !(ctx->directory = strdup(modrig_tree_directory(ctx->snapshot->tree))))
		return kmod_unref(ctx);
	ctx->config_stamp = modrig_tree_stamp(ctx->snapshot->tree, MODRIG_STAMP_CONFIG);
	return ctx;
}

struct kmod_ctx *kmod_ref(struct kmod_ctx *ctx)
{
	if (ctx)
		ctx->references++;
	return ctx;
}

struct kmod_ctx *kmod_unref(struct kmod_ctx *ctx)
{
	if (!ctx || --ctx->references)
		return ctx;
	snapshot_drop(ctx->snapshot);
	for (char **path = ctx->config_paths; path && *path; path++)
		free(*path);
	free(ctx->config_paths);
	free(ctx->directory);
	free(ctx);
	return NULL;
}

const char *kmod_get_dirname(const struct kmod_ctx *ctx)
{
	return ctx ? ctx->directory : NULL;
}

void kmod_set_userdata(struct kmod_ctx *ctx, const void *userdata)
{
	if (ctx)
		ctx->userdata = userdata;
}

void *kmod_get_userdata(const struct kmod_ctx *ctx)
{
	return ctx ? writable(ctx->userdata) : NULL;
}

int kmod_load_resources(struct kmod_ctx *ctx)
{
	if (!ctx)
		return -ENOENT;
	/* Left unpinned, the context will find a directory that is mounted later. */
	if (access(ctx->directory, F_OK) < 0)
		return -errno;

	int status = refresh(ctx);

	ctx->is_pinned = status == 0;
	return status;
}

void kmod_unload_resources(struct kmod_ctx *ctx)
{
	if (ctx && ctx->is_pinned) {
		ctx->is_pinned = false;
		snapshot_open(ctx, ctx->directory);
	}
}

int kmod_validate_resources(struct kmod_ctx *ctx)
{
	const struct snapshot *snapshot = ctx ? ctx->snapshot : NULL;

	if (!ctx || modrig_tree_stamp(snapshot->tree, MODRIG_STAMP_CONFIG) != ctx->config_stamp)
		return KMOD_RESOURCES_MUST_RECREATE;
	if (ctx->is_pinned &&
	    modrig_tree_stamp(snapshot->tree, MODRIG_STAMP_INDEXES) != snapshot->index_stamp)
		return KMOD_RESOURCES_MUST_RELOAD;
	return KMOD_RESOURCES_OK;
}
