/*
 * A streaming JSON writer on standard output. A zeroed one is ready. @key names the member, and
 * is NULL for an item of an array and for the outermost value, after which the line is ended.
 */
#pragma once

#include "modrig.h"

struct json {
	unsigned depth;
	bool needs_comma;
};

void json_object(struct json *json, const char *key);
void json_object_end(struct json *json);
void json_array(struct json *json, const char *key);
void json_array_end(struct json *json);

/* NULL gives null. A byte that is not part of a UTF-8 character is read as Latin-1. */
void json_string(struct json *json, const char *key, const char *value);
void json_number(struct json *json, const char *key, int64_t value);
void json_size(struct json *json, const char *key, uint64_t value);
void json_bool(struct json *json, const char *key, bool value);
void json_strings(struct json *json, const char *key, struct modrig_strings strings);

/* The members "file" and "line" of the current object; each may be null. */
void json_origin(struct json *json, struct modrig_origin origin);

/* Objects, as items of the current array. */
void json_finding(struct json *json, const struct modrig_finding *finding);
void json_setting(struct json *json, const struct modrig_setting *setting);
