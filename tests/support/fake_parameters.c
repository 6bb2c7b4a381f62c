/* The fake kernel's reading of a parameter string, independent of the library's own. */
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#include "base/str.h"
#include "format/records.h"
#include "tests/support/fake_kernel.h"

#define SPACES " \t\n\v\f\r\xa0"

/* Cuts the next item off @rest. One quote that opens the item or its value goes, with its mate. */
static char *next_item(char **rest, char **value)
{
	bool unquote = **rest == '"';
	char *name = *rest + unquote;
	char *end = name;

	*value = NULL;
	for (bool quoted = unquote; *end && (quoted || !strchr(SPACES, *end)); end++) {
		if (*end == '=' && !*value && end > name)
			*value = end + 1;
		quoted ^= *end == '"';
	}
	*rest = *end ? end + 1 : end;
	*end = '\0';
	if (*value) {
		(*value)[-1] = '\0';
		if (**value == '"') {
			++*value;
			unquote = true;
		}
	}
	if (unquote && end > name && end[-1] == '"')
		end[-1] = '\0';
	return name;
}

static const char *declared(struct bytes modinfo, const char *key, const char *name)
{
	for (const char *record; (record = records_next_value(&modinfo, key));) {
		const char *rest = str_after(record, name);

		if (rest && *rest == ':')
			return rest + 1;
	}
	return NULL;
}

/* Only bool, int and uint are judged; any other type takes any value. */
static int check_value(const char *type, const char *value)
{
	bool is_signed = str_equal(type, "int");
	char *end;

	if (str_equal(type, "bool"))
		return !value || (*value && strchr("yYtTnNfF01", *value)) ||
				       strncasecmp(value, "on", 2) == 0 ||
				       strncasecmp(value, "of", 2) == 0
			       ? 0
			       : -EINVAL;
	if (!value)
		return *type ? -EINVAL : 0;
	if (!is_signed && !str_equal(type, "uint"))
		return 0;

	long long number = strtoll(value, &end, 0);

	if (end == value || strchr(SPACES, *value) || end[*end == '\n'] ||
	    (*value == '-' && !is_signed))
		return -EINVAL;
	return number < INT_MIN || number > (is_signed ? INT_MAX : (long long)UINT_MAX) ? -ERANGE
											: 0;
}

static int set_parameter(struct fake *fake, const char *module, struct bytes modinfo,
			 const char *name, const char *value)
{
	const char *type = declared(modinfo, "parmtype", name);

	if (!type && !declared(modinfo, "parm", name)) {
		if (!str_equal(name, "dyndbg") && !str_equal(name, "async_probe"))
			fake_log(fake, "%s: unknown parameter '%s' ignored", module, name);
		return 0;
	}

	int status = check_value(type ? type : "", value);

	if (status < 0)
		fake_log(fake, "%s: `%s' invalid for parameter `%s'", module, value ? value : "",
			 name);
	else
		fake_set(fake, fake_attribute(fake, module, "parameters/", name),
			 value ? value : "Y");
	return status;
}

int fake_set_parameters(struct fake *fake, const char *module, struct bytes modinfo,
			const char *parameters)
{
	char *rest = arena_strdup(&fake->arena, parameters);
	int status = 0;

	while (*(rest += strspn(rest, SPACES))) {
		char *value;
		char *name = next_item(&rest, &value);

		if (!value && str_equal(name, "--"))
			break;
		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';

		int result = set_parameter(fake, module, modinfo, name, value);

		status = result < 0 ? result : status;
	}
	return status;
}
