/* One program that calls all of libkmod and prints what it gets, to be run on two libraries. */
#pragma once

#include <libkmod.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW_NUMBER(call) printf("%s = %ld\n", #call, (long)(call))
#define SHOW_TEXT(call) printf("%s = %s\n", #call, or_null(call))

static inline const char *or_null(const char *text)
{
	return text ? text : "(null)";
}

/* Prints the modules on one line, and releases the list. */
void show_modules(const char *title, struct kmod_list *list);

/* Ends the program if there is none. */
struct kmod_module *first_match(struct kmod_ctx *ctx, const char *name);

/* Each is given the remaining arguments. */
void tour_basics(struct kmod_ctx *ctx, char **arguments);
void tour_rules(struct kmod_ctx *ctx, char **arguments);
void tour_dump(struct kmod_ctx *ctx, char **arguments);
void tour_lookups(struct kmod_ctx *ctx, char **arguments);
void tour_modules(struct kmod_ctx *ctx, char **arguments);
void tour_files(struct kmod_ctx *ctx, char **arguments);
void tour_probes(struct kmod_ctx *ctx, char **arguments);
void tour_daemon(struct kmod_ctx *ctx, char **arguments);

/* This one really loads modules, so it is for a guest. */
void tour_kernel(struct kmod_ctx *ctx, char **arguments);
