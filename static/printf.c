/*
 * The heart of the static program's printf family, without floating point, wide characters or
 * numbered arguments, which make up most of musl's. A conversion that it lacks is an error.
 */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Gathers the pieces, so that a line on unbuffered standard error stays in one write. */
struct output {
	FILE *stream;
	size_t total;
	size_t used;
	bool failed;
	char buffer[1024];
};

struct conversion {
	bool to_left, with_zeros;
	int width, precision; /* The latter is negative if there is none. */
	size_t size;          /* Of an integer argument. */
};

static void flush(struct output *out)
{
	out->failed |= fwrite(out->buffer, 1, out->used, out->stream) != out->used;
	out->used = 0;
}

static void put(struct output *out, char byte)
{
	if (out->used == sizeof(out->buffer))
		flush(out);
	out->buffer[out->used++] = byte;
	out->total++;
}

static void repeat(struct output *out, char byte, long count)
{
	while (count-- > 0)
		put(out, byte);
}

static void put_field(struct output *out, const struct conversion *how, bool negative, long zeros,
		      const char *text, size_t length)
{
	long spare = how->width - (long)length - negative - (zeros > 0 ? zeros : 0);

	repeat(out, ' ', how->to_left ? 0 : spare);
	repeat(out, '-', negative);
	repeat(out, '0', zeros);
	while (length--)
		put(out, *text++);
	repeat(out, ' ', how->to_left ? spare : 0);
}

static void put_integer(struct output *out, const struct conversion *how, char kind, va_list *list)
{
	bool is_wide = how->size > sizeof(int);
	uint64_t value = is_wide ? va_arg(*list, uint64_t) : va_arg(*list, unsigned);
	bool negative = (kind == 'd' || kind == 'i') && value >> (is_wide ? 63 : 31);
	unsigned base = kind == 'x' || kind == 'X' ? 16 : kind == 'o' ? 8 : 10;
	char digits[22];
	size_t length = 0;

	if (negative)
		value = is_wide ? -value : (uint32_t)-value;
	for (; value; value /= base)
		digits[sizeof(digits) - ++length] =
			(kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];

	long least = how->precision;

	if (least < 0)
		least = how->with_zeros && !how->to_left && how->width > 1 ? how->width - negative
									   : 1;
	put_field(out, how, negative, least - (long)length, digits + sizeof(digits) - length,
		  length);
}

static int take_number(const char **at, va_list *list)
{
	int number = 0;

	if (**at == '*') {
		++*at;
		return va_arg(*list, int);
	}
	for (; **at >= '0' && **at <= '9'; ++*at)
		number = number * 10 + **at - '0';
	return number;
}

/* Reads what stands between '%' and the letter, which it returns the place of. */
static const char *parse(const char *at, struct conversion *how, va_list *list)
{
	*how = (struct conversion){ .precision = -1 };
	for (; *at == '-' || *at == '0'; at++)
		*(*at == '-' ? &how->to_left : &how->with_zeros) = true;
	how->width = take_number(&at, list);
	if (how->width < 0) {
		how->to_left = true;
		how->width = -how->width;
	}
	if (*at == '.') {
		at++;
		how->precision = take_number(&at, list);
	}
	for (; *at && strchr("lztj", *at); at++)
		how->size = how->size || *at == 'j' ? sizeof(long long) : sizeof(long);
	return at;
}

static bool convert(struct output *out, const struct conversion *how, char kind, va_list *list)
{
	if (kind == 's') {
		const char *text = va_arg(*list, const char *);

		text = text ? text : "(null)";
		put_field(out, how, false, 0, text,
			  strnlen(text, how->precision < 0 ? INT_MAX : (size_t)how->precision));
	} else if (kind == 'c') {
		put_field(out, how, false, 0, &(char){ (char)va_arg(*list, int) }, 1);
	} else if (kind == '%') {
		put(out, '%');
	} else if (kind == 'n') { /* syslog() uses it. */
		*va_arg(*list, int *) = (int)out->total;
	} else if (kind && strchr("diuoxX", kind)) {
		put_integer(out, how, kind, list);
	} else {
		errno = EINVAL;
		return false;
	}
	return true;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments)
{
	struct conversion how;
	struct output out;
	bool understood = true;
	va_list list;

	out.stream = stream;
	out.total = out.used = 0;
	out.failed = false;
	va_copy(list, arguments);
	for (const char *at = format; understood && *at; at++) {
		if (*at == '%') {
			at = parse(at + 1, &how, &list);
			understood = convert(&out, &how, *at, &list);
		} else {
			put(&out, *at);
		}
	}
	va_end(list);
	flush(&out);
	return understood && !out.failed && out.total <= INT_MAX ? (int)out.total : -1;
}
