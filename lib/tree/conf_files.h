/* Which configuration files count: the rules that modprobe.d, depmod.d and modules-load.d share. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "format/lines.h"

enum conf_status {
	CONF_USED,
	CONF_SHADOWED,     /* An earlier directory has a file of this name. */
	CONF_WRONG_SUFFIX, /* It does not end in ".conf". */
};

struct conf_file {
	const char *path;      /* As people know it: for messages. */
	const char *real_path; /* With links resolved inside any root: for opening. */
	enum conf_status status;
	const struct conf_file *shadowed_by;
	size_t rank;
};

struct conf_search {
	const char *root;         /* Or NULL. */
	const char *directory;    /* Such as "modprobe.d", looked for under /etc, /run and so on. */
	const char *legacy_file;  /* Such as "/etc/modprobe.conf", read first; or NULL. */
	const char *const *paths; /* Files and directories in place of both; or NULL. */
	const struct reporter *reporter;
};

/* Adds every struct conf_file, used or not, in reading order. */
int conf_files_find(const struct conf_search *search, struct arena *arena, struct list *files,
		    struct modrig_error *err);

/* Takes one line, which it may change; returns 0 or a negative errno that ends the reading. */
typedef int (*conf_line_fn)(void *data, char *line, struct modrig_origin origin,
			    struct modrig_error *err);

/*
 * Gives @take each line of @file, unless it is unused. A missing file is empty, and one that the
 * user may not read draws a warning; any other failure is returned, since rules would be lost.
 */
int conf_file_read(const struct conf_file *file, const struct line_syntax *syntax,
		   const struct reporter *reporter, conf_line_fn take, void *data,
		   struct modrig_error *err);

/* Reads files that may include others. Set the first five fields and zero the rest. */
struct conf_reader {
	struct conf_search search;
	const struct line_syntax *syntax;
	struct arena *arena;
	conf_line_fn take;
	void *data;

	struct table files_read;
	unsigned depth;
};

/* Fills @files as conf_files_find() does, and reads them. */
int conf_reader_run(struct conf_reader *reader, struct list *files, struct modrig_error *err);

/* Reads the file or directory that an `include` line at @origin names; for @reader's @take. */
int conf_reader_include(struct conf_reader *reader, const char *path, struct modrig_origin origin,
			struct modrig_error *err);
