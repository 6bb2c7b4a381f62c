/* The contents of each index file. */
#pragma once

#include "depgen/depgen.h"

/* One file in the making. Several are made at once, so each has its own memory and reporter. */
struct draft {
	const struct depgen *run;
	const char *name;
	struct reporter reporter;
	struct arena arena;
	struct text contents;
	struct modrig_error error;
};

/* Each fills in @draft's contents, or returns a negative errno and sets its error. */
int draft_dep(struct draft *draft);
int draft_alias(struct draft *draft);
int draft_softdep(struct draft *draft);
int draft_weakdep(struct draft *draft);
int draft_symbols(struct draft *draft);
int draft_devname(struct draft *draft);

int draft_dep_bin(struct draft *draft);
int draft_alias_bin(struct draft *draft);
int draft_symbols_bin(struct draft *draft);
int draft_builtin_bin(struct draft *draft);
int draft_builtin_alias_bin(struct draft *draft);
