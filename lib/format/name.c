#include "format/name.h"

#include "base/str.h"
#include "format/codec.h"

char *name_of_module(struct arena *arena, const char *path)
{
	const char *base = path_base(path);
	char *name = arena_copy(arena, base, strcspn(base, "."));

	if (name)
		name_normalise(name);
	return name;
}

void name_normalise(char *name)
{
	while ((name = strchr(name, '-')))
		*name = '_';
}

bool alias_normalise(char *alias)
{
	while (*(alias += strcspn(alias, "-[]"))) {
		if (*alias == ']')
			return false;
		if (*alias == '-')
			*alias = '_';
		else if (!(alias = strchr(alias, ']')))
			return false;
		alias++;
	}
	return true;
}

bool name_equal(const char *a, const char *b)
{
	for (; (*a == '-' ? '_' : *a) == (*b == '-' ? '_' : *b); a++, b++) {
		if (!*a)
			return true;
	}
	return false;
}

const char *name_suffix(const char *path)
{
	const char *suffix = NULL;

	for (const char *at = path; (at = strstr(at, ".ko")); at++)
		suffix = at;
	for (enum codec codec = CODEC_NONE; suffix && codec < CODEC_COUNT; codec++) {
		if (str_equal(suffix, codec_suffix(codec)))
			return suffix;
	}
	return NULL;
}
