/*
 * Stand-ins for parts of musl that the static program would carry for nothing. It never leaves the
 * C locale, so fnmatch() and regcomp() need no Unicode tables, and syslog() no time zones.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <wctype.h>

#define ASCII_END 0x80U

static const struct {
	char name[7];
	int (*has)(int);
} classes[] = {
	{ "alnum", isalnum }, { "alpha", isalpha }, { "blank", isblank }, { "cntrl", iscntrl },
	{ "digit", isdigit }, { "graph", isgraph }, { "lower", islower }, { "print", isprint },
	{ "punct", ispunct }, { "space", isspace }, { "upper", isupper }, { "xdigit", isxdigit },
};

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
wctype_t wctype(const char *name)
{
	for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
		if (strcmp(name, classes[i].name) == 0)
			return i + 1;
	}
	return 0;
}

int iswctype(wint_t character, wctype_t class)
{
	return class && character < ASCII_END && classes[class - 1].has((int)character);
}

wint_t towlower(wint_t character)
{
	return character < ASCII_END ? (wint_t)tolower((int)character) : character;
}

wint_t towupper(wint_t character)
{
	return character < ASCII_END ? (wint_t)toupper((int)character) : character;
}

/* Only syslog() calls this, and with this format. */
size_t strftime(char *to, size_t size, const char *format, const struct tm *time)
{
	static const char months[][4] = { "Jan", "Feb", "Mar", "Apr", "May", "Jun",
					  "Jul", "Aug", "Sep", "Oct", "Nov", "Dec" };

	if (strcmp(format, "%b %e %T") != 0 || size < sizeof("Jan  1 00:00:00"))
		return 0;
	return (size_t)snprintf(to, size, "%s %2d %02d:%02d:%02d", months[time->tm_mon],
				time->tm_mday, time->tm_hour, time->tm_min, time->tm_sec);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
