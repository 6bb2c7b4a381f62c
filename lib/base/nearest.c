#include "base/nearest.h"

#include <string.h>

#define MOST_EDITS 2U
#define BYTES_PER_EDIT 3U

static char folded(char byte)
{
	if (byte >= 'A' && byte <= 'Z')
		return (char)(byte - 'A' + 'a');
	return (char)(byte == '-' ? '_' : byte);
}

static bool same(char a, char b)
{
	return folded(a) == folded(b);
}

/* With so few edits allowed, trying each at the first difference beats filling a table. */
static bool within(const char *a, const char *b, unsigned edits) /* NOLINT(misc-no-recursion) */
{
	while (*a && same(*a, *b)) {
		a++;
		b++;
	}
	if (!*a || !*b)
		return strnlen(*a ? a : b, edits + 1) <= edits;
	if (edits-- == 0)
		return false;
	return within(a + 1, b + 1, edits) || within(a + 1, b, edits) || within(a, b + 1, edits) ||
	       (same(a[0], b[1]) && same(a[1], b[0]) && within(a + 2, b + 2, edits));
}

bool is_one_edit_from(const char *name, const char *other)
{
	return within(name, other, 1);
}

const char *nearest_name(const char *name, const struct list *candidates)
{
	size_t length = strlen(name);

	for (unsigned edits = 0; edits <= MOST_EDITS && edits <= length / BYTES_PER_EDIT; edits++) {
		LIST_EACH(const char *, candidate, candidates) {
			if (within(name, candidate, edits))
				return candidate;
		}
	}
	return NULL;
}
