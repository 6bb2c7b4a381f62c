/* The parts of modrig_check(): learn about the kernel, choose files, read them, judge them. */
#pragma once

#include "base/findings.h"
#include "check/judge.h"

/* One module file to judge. */
struct candidate {
	const char *path;
	const struct modrig_step *step; /* That would load it; NULL for a file given by itself. */
	bool is_optional;               /* A soft dependency, whose failure is tolerated. */

	/* After candidates_read(). Imports that the kernel plainly satisfies have been dropped. */
	struct subject subject;
	const char *signer; /* NULL if it is unsigned, or if there is @signature_damage. */
	const char *signature_damage;
	enum modrig_trust trust;
};

struct check {
	struct modrig_check_options options;
	struct target target;
	struct inquiry inquiry;
	struct list files;      /* The tree's, relative. */
	struct list candidates; /* Of struct candidate. */
	struct list plans;      /* To be freed. */
	struct list unverified; /* Of constant strings. */

	/* From the running kernel or its configuration file. */
	bool knows_configuration;
	bool cannot_force;
	bool ignores_signatures;
	const char *signature_demand;
};

/* Lists the tree's files, and finds out all that it can about the kernel. */
int check_learn(struct check *check, struct modrig_error *err);

/* Each adds candidates, and tells of what leads to none. */
int check_choose_all(struct check *check, struct modrig_error *err);
int check_choose(struct check *check, const char *name, struct modrig_error *err);

/* Reads the candidates in parallel, into one of @arenas for each of @threads. */
int candidates_read(struct check *check, struct arena *arenas, unsigned threads,
		    struct modrig_error *err);

static inline void check_cannot_verify(struct check *check, const char *what)
{
	if (!list_has_string(&check->unverified, what))
		list_add(check->inquiry.arena, &check->unverified, what);
}
