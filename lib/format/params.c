#include "format/params.h"

#include "base/str.h"
#include "base/text.h"

#define ASCII_SPACES " \t\n\v\f\r"

/* The kernel's table of characters is Latin-1, so the 0xa0 inside a UTF-8 letter is a space too. */
static bool is_kernel_space(uint8_t byte)
{
	return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == 0xa0;
}

bool params_next(const char **cursor, struct param_token *token)
{
	const uint8_t *start = (const uint8_t *)*cursor;

	while (is_kernel_space(*start))
		start++;
	if (!*start)
		return false;

	bool quoted = *start == '"';
	bool in_quote = quoted;
	const uint8_t *name = start + quoted;
	const uint8_t *equals = NULL;
	const uint8_t *end = name;

	for (; *end && (in_quote || !is_kernel_space(*end)); end++) {
		if (*end == '=' && !equals && end > name)
			equals = end;
		if (*end == '"')
			in_quote = !in_quote;
	}
	*cursor = (const char *)end;
	*token = (struct param_token){ .text = { start, (size_t)(end - start) },
				       .unclosed = in_quote };

	const uint8_t *value = equals ? equals + 1 : name;

	if (equals && *value == '"') {
		value++;
		quoted = true;
	}
	if (quoted && end > value && end[-1] == '"')
		end--;
	token->name = (struct bytes){ name, (size_t)((equals ? equals : end) - name) };
	if (equals)
		token->value = (struct bytes){ value, (size_t)(end - value) };
	return true;
}

static bool is_one_token(const char *text, struct param_token *token)
{
	const char *cursor = text;

	return params_next(&cursor, token) && token->text.size == strlen(text) && !token->unclosed;
}

static bool has_open_quote(const char *text)
{
	bool open = false;

	for (; (text = strchr(text, '"')); text++)
		open = !open;
	return open;
}

static int add_token(struct arena *arena, struct list *settings, const struct param_token *token,
		     struct modrig_origin origin, struct modrig_error *err)
{
	struct modrig_setting setting = {
		.name = arena_copy(arena, token->name.data, token->name.size),
		.text = arena_copy(arena, token->text.data, token->text.size),
		.origin = origin,
	};
	struct modrig_setting *kept = arena_new(arena, struct modrig_setting);

	if (token->value.data)
		setting.value = arena_copy(arena, token->value.data, token->value.size);
	if (!kept || !setting.name || !setting.text || arena->failed)
		return fail_memory(err);
	if (token->unclosed)
		return fail(err, EINVAL, "parameter '%s' has a quote that is never closed",
			    setting.text);
	if (!setting.name[0] || setting.name[0] == '=')
		return fail(err, EINVAL, "parameter '%s' has no name", setting.text);
	if (str_equal(setting.name, "--"))
		return fail(err, EINVAL,
			    "'--' would make the kernel ignore the parameters after it");
	*kept = setting;
	return list_add(arena, settings, kept) ? 0 : fail_memory(err);
}

int params_add_item(struct arena *arena, struct list *settings, const char *item,
		    struct modrig_origin origin, struct modrig_error *err)
{
	const char *equals = strchr(item, '=');
	struct param_token token;

	if (has_open_quote(item))
		return fail(err, EINVAL, "parameter '%s' has a quote that is never closed", item);

	/* The kernel would drop the first quote of a value such as "a"b, and not the second. */
	bool loses_quote = equals && equals[1] == '"' && !str_ends_with(item, "\"");

	if (!loses_quote && is_one_token(item, &token))
		return add_token(arena, settings, &token, origin, err);
	if (equals && item[0] != '"') {
		const char *name = arena_copy(arena, item, (size_t)(equals - item));
		const char *wrapped = arena_join(arena, name, "=\"", equals + 1, "\"");

		if (!wrapped)
			return fail_memory(err);
		if (is_one_token(wrapped, &token))
			return add_token(arena, settings, &token, origin, err);
	}
	return fail(err, EINVAL,
		    "parameter '%s' cannot be passed: the kernel would split it, and has no way to "
		    "escape a quote",
		    item);
}

/* A name cannot hold a space, so in 'quiet level=2' the first word is a parameter of its own. */
static int add_argument(struct arena *arena, struct list *settings, const char *item,
			struct modrig_error *err)
{
	for (;;) {
		item += strspn(item, ASCII_SPACES);

		size_t length = strcspn(item, ASCII_SPACES "=\"");

		if (!*item)
			return 0;
		if (item[length] == '=' || item[length] == '"')
			return params_add_item(arena, settings, item, NO_ORIGIN, err);

		const char *name = arena_copy(arena, item, length);
		int status = name ? params_add_item(arena, settings, name, NO_ORIGIN, err)
				  : fail_memory(err);

		if (status < 0)
			return status;
		item += length;
	}
}

int params_add_arguments(struct arena *arena, struct list *settings, const char *const *arguments,
			 struct modrig_error *err)
{
	struct text item = { 0 };
	bool open = false;
	int status = 0;

	for (; arguments && *arguments && status == 0; arguments++) {
		text_add_word(&item, " ", *arguments);
		open ^= has_open_quote(*arguments);
		if (open && arguments[1])
			continue;
		/* The end of a CRLF line in a script or a list, which the kernel would skip. */
		if (!arguments[1] && item.size && item.data[item.size - 1] == '\r')
			item.size--;
		status = item.failed ? fail_memory(err)
				     : add_argument(arena, settings, text_string(&item), err);
		item.size = 0;
	}
	text_release(&item);
	return status;
}

int params_add_string(struct arena *arena, struct list *settings, const char *string,
		      struct modrig_origin origin, struct modrig_error *err)
{
	struct param_token token;
	int status = 0;

	while (string && status == 0 && params_next(&string, &token))
		status = add_token(arena, settings, &token, origin, err);
	return status;
}

int params_add_options(struct arena *arena, struct list *settings,
		       const struct modrig_load_options *options, struct modrig_error *err)
{
	int status = params_add_arguments(arena, settings, options->arguments, err);

	return status < 0 ? status
			  : params_add_string(arena, settings, options->parameters, NO_ORIGIN, err);
}

const char *params_join(struct arena *arena, const struct list *settings)
{
	struct text joined = { 0 };

	LIST_EACH(const struct modrig_setting *, setting, settings)
		text_add_word(&joined, " ", setting->text);
	return text_finish(&joined, arena);
}
