/*
 * Stand-ins for parts of musl that the static program would carry for nothing. It never leaves the
 * C locale, so fnmatch() and regcomp() need no Unicode tables, and syslog() no time zones.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wctype.h>

#define ASCII_END 0x80U
#define DAYS_SINCE_MARCH_1968 671 /* At the start of 1970. */

static const struct {
	char name[7];
	int (*has)(int);
} classes[] = {
	{ "alnum", isalnum }, { "alpha", isalpha }, { "blank", isblank }, { "cntrl", iscntrl },
	{ "digit", isdigit }, { "graph", isgraph }, { "lower", islower }, { "print", isprint },
	{ "punct", ispunct }, { "space", isspace }, { "upper", isupper }, { "xdigit", isxdigit },
};

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int mbtowc(wchar_t *restrict wide, const char *restrict text, size_t size)
{
	if (!text)
		return 0;
	if (!size)
		return -1;
	if (wide)
		*wide = (unsigned char)*text;
	return *text != '\0';
}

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

/* Only syslog() calls this, for the fields that strftime() below prints, and never before 1970. */
struct tm *gmtime_r(const time_t *restrict when, struct tm *restrict time)
{
	/* Years that start in March have their leap day last. This rule for it holds until 2100. */
	unsigned days = (unsigned)(*when / 86400 + DAYS_SINCE_MARCH_1968) % (4 * 365 + 1);
	unsigned of_year = days == 4 * 365 ? 365 : days % 365;
	unsigned month = (5 * of_year + 2) / 153;
	int seconds = (int)(*when % 86400);

	*time = (struct tm){ .tm_mon = (int)(month + 2) % 12,
			     .tm_mday = (int)(of_year - (153 * month + 2) / 5 + 1),
			     .tm_hour = seconds / 3600,
			     .tm_min = seconds / 60 % 60,
			     .tm_sec = seconds % 60 };
	return time;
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
