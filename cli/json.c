#include "cli/json.h"

#include <inttypes.h>

#include "cli/cli.h"

static void write_string(const char *text)
{
	const char *plain = text;

	putchar('"');
	while (*text) {
		size_t length = *text == '"' || *text == '\\' ? 0 : cli_printable_length(text);

		text += length;
		if (length)
			continue;
		fwrite(plain, 1, (size_t)(text - plain), stdout);
		/* U+0080 to U+009F are controls, and their second byte is their number. */
		if (text[0] == '\xc2' && ((unsigned char)text[1] & 0xe0) == 0x80)
			text++;
		if (*text == '"' || *text == '\\')
			printf("\\%c", *text);
		else if (*text == '\n' || *text == '\t')
			printf("\\%c", *text == '\n' ? 'n' : 't');
		else
			printf("\\u%04x", (unsigned char)*text);
		plain = ++text;
	}
	fputs(plain, stdout);
	putchar('"');
}

static void begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		putchar(',');
	json->needs_comma = true;
	if (key) {
		write_string(key);
		putchar(':');
	}
}

static void enter(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	putchar(bracket);
	json->depth++;
	json->needs_comma = false;
}

static void leave(struct json *json, char bracket)
{
	putchar(bracket);
	json->needs_comma = --json->depth > 0;
	if (json->depth == 0)
		putchar('\n');
}

void json_object(struct json *json, const char *key)
{
	enter(json, key, '{');
}

void json_object_end(struct json *json)
{
	leave(json, '}');
}

void json_array(struct json *json, const char *key)
{
	enter(json, key, '[');
}

void json_array_end(struct json *json)
{
	leave(json, ']');
}

void json_string(struct json *json, const char *key, const char *value)
{
	begin_value(json, key);
	if (value)
		write_string(value);
	else
		fputs("null", stdout);
}

void json_number(struct json *json, const char *key, int64_t value)
{
	begin_value(json, key);
	printf("%" PRId64, value);
}

void json_size(struct json *json, const char *key, uint64_t value)
{
	begin_value(json, key);
	printf("%" PRIu64, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
	begin_value(json, key);
	fputs(value ? "true" : "false", stdout);
}

void json_strings(struct json *json, const char *key, struct modrig_strings strings)
{
	json_array(json, key);
	for (size_t i = 0; i < strings.count; i++)
		json_string(json, NULL, strings.items[i]);
	json_array_end(json);
}

void json_origin(struct json *json, struct modrig_origin origin)
{
	json_string(json, "file", origin.file);
	if (origin.line)
		json_size(json, "line", origin.line);
	else
		json_string(json, "line", NULL);
}

void json_finding(struct json *json, const struct modrig_finding *finding)
{
	json_object(json, NULL);
	json_string(json, "level", cli_level_name(finding->level));
	json_string(json, "kind", finding->kind);
	json_origin(json, finding->origin);
	json_string(json, "module", finding->module);
	json_string(json, "message", finding->message);
	json_string(json, "advice", finding->advice);
	json_object_end(json);
}

void json_setting(struct json *json, const struct modrig_setting *setting)
{
	json_object(json, NULL);
	json_string(json, "name", setting->name);
	json_string(json, "value", setting->value);
	json_origin(json, setting->origin);
	json_object_end(json);
}
