/*
 * Replacing a set of files in one directory, so that a full disk, a kill or a power cut leaves each
 * of them whole. Writers take turns under a lock. Temporary names are fixed, so what a killed
 * writer leaves behind is gone after the next one. A writer that cannot lock has names of its
 * own instead, which go once it has.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct replacement_file {
	const char *name;
	int fd; /* Of the temporary file, once created; else -1. */
	int old_fd;
	int sync_error;
};

struct replacement {
	/* Set by the caller, with the rest zeroed. */
	const char *directory;
	struct replacement_file *files; /* With their names, in the order of renaming. */
	size_t count;
	mode_t mode;
	bool expendable; /* A cache: do not sync, and fail instead of waiting for another writer. */

	bool has_begun;
	unsigned writer; /* Our process, if it holds no lock; else 0. */
	int directory_fd;
	int lock_fd;
};

/* Waits for the lock. Whether or not it succeeds, finish with replacement_end(). */
int replacement_begin(struct replacement *set, struct modrig_error *err);

/* Adds to the new contents of a file. Threads may write different files at once. */
int replacement_write(struct replacement *set, size_t index, const void *data, size_t size,
		      struct modrig_error *err);

/*
 * Syncs every file, each of which has been written, and only then renames them into place. The
 * @threads only wait for the disk.
 */
int replacement_commit(struct replacement *set, unsigned threads, struct modrig_error *err);

/* Removes what was not committed, and unlocks. */
void replacement_end(struct replacement *set);
