/* Module parameters: the kernel's syntax, and the ways in which people write them. */
#pragma once

#include "base/bytes.h"
#include "base/list.h"
#include "base/report.h"

/* One item of a parameter string, as the kernel would see it. */
struct param_token {
	struct bytes text;
	struct bytes name;
	struct bytes value; /* Its @data is NULL for a bare name. */
	bool unclosed;      /* A quote was still open at the end of the string. */
};

/* The one tokenizer, true to the kernel's next_arg(). Returns false at the end. */
bool params_next(const char **cursor, struct param_token *token);

/*
 * The functions below add struct modrig_setting to @settings.
 *
 * One item, NAME or NAME=VALUE. A value is taken literally and quoted as needed, unless the item
 * is already well quoted. Returns -EINVAL if the kernel's syntax cannot carry it.
 */
int params_add_item(struct arena *arena, struct list *settings, const char *item,
		    struct modrig_origin origin, struct modrig_error *err);

/* Command-line arguments: one item each, but rejoined while a quote is open. Accepts NULL. */
int params_add_arguments(struct arena *arena, struct list *settings, const char *const *arguments,
			 struct modrig_error *err);

/* A string in the kernel's syntax. Accepts NULL. */
int params_add_string(struct arena *arena, struct list *settings, const char *string,
		      struct modrig_origin origin, struct modrig_error *err);

/* Both of the above, from a caller's options. */
int params_add_options(struct arena *arena, struct list *settings,
		       const struct modrig_load_options *options, struct modrig_error *err);

/*
 * What someone typed in a file: also takes spaces around '=' and single quotes. A parameter that
 * makes no sense is left out with a warning. Fails only for lack of memory, which @arena records.
 */
void params_add_line(struct arena *arena, struct list *settings, const char *line,
		     struct modrig_origin origin, const struct reporter *reporter);

/* The string for the kernel. */
const char *params_join(struct arena *arena, const struct list *settings);
