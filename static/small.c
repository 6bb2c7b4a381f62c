/* For the small static program alone: plain forms of what musl has made fast or general. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef int (*compare_fn)(const void *, const void *);

static void swap(char *a, char *b, size_t size)
{
	while (size--) {
		char kept = a[size];

		a[size] = b[size];
		b[size] = kept;
	}
}

static void sift_down(char *heap, size_t at, size_t count, size_t size, compare_fn compare)
{
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count &&
		    compare(heap + child * size, heap + (child + 1) * size) < 0)
			child++;
		if (compare(heap + at * size, heap + child * size) >= 0)
			return;
		swap(heap + at * size, heap + child * size, size);
	}
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void qsort(void *items, size_t count, size_t size, compare_fn compare)
{
	for (size_t i = count / 2; i > 0; i--)
		sift_down(items, i - 1, count, size, compare);
	while (count > 1) {
		swap(items, (char *)items + --count * size, size);
		sift_down(items, 0, count, size, compare);
	}
}

char *strstr(const char *text, const char *part)
{
	size_t length = strlen(part);

	while (strncmp(text, part, length) != 0) {
		if (!*text++)
			return NULL;
	}
	return (char *)text;
}

static int digit_value(char digit)
{
	return isdigit((unsigned char)digit)   ? digit - '0'
	       : isalpha((unsigned char)digit) ? (digit | ('a' - 'A')) - 'a' + 10
					       : INT_MAX;
}

/* The number, or past @most (for a negative one, @most_negative) that limit and ERANGE. */
static unsigned long long scan(const char *text, char **end, int base, unsigned long long most,
			       unsigned long long most_negative)
{
	const char *at = text + strspn(text, " \t\n\v\f\r");
	bool negative = *at == '-';
	bool too_large = false;
	unsigned long long value = 0;

	at += negative || *at == '+';
	if ((!base || base == 16) && at[0] == '0' && (at[1] == 'x' || at[1] == 'X') &&
	    digit_value(at[2]) < 16) {
		at += 2;
		base = 16;
	} else if (!base) {
		base = *at == '0' ? 8 : 10;
	}
	for (; digit_value(*at) < base; text = ++at)
		too_large |= __builtin_mul_overflow(value, base, &value) ||
			     __builtin_add_overflow(value, digit_value(*at), &value);
	if (end)
		*end = (char *)text;
	if (negative)
		most = most_negative;
	if (!too_large && value <= most)
		return negative ? -value : value;
	errno = ERANGE;
	return most;
}

unsigned long long strtoull(const char *restrict text, char **restrict end, int base)
{
	return scan(text, end, base, ULLONG_MAX, ULLONG_MAX);
}

unsigned long strtoul(const char *restrict text, char **restrict end, int base)
{
	return (unsigned long)scan(text, end, base, ULONG_MAX, ULONG_MAX);
}

long strtol(const char *restrict text, char **restrict end, int base)
{
	return (long)scan(text, end, base, LONG_MAX, LONG_MAX + 1ULL);
}

/* Only default mutexes are used, and those start as zeros. */
enum {
	FREE,
	HELD,
	AWAITED
};

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	atomic_int *state = (atomic_int *)mutex;

	if (!atomic_compare_exchange_strong(state, &(int){ FREE }, HELD)) {
		int kept = errno;

		while (atomic_exchange(state, AWAITED) != FREE)
			syscall(SYS_futex, state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
		errno = kept;
	}
	return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	if (atomic_exchange((atomic_int *)mutex, FREE) == AWAITED)
		syscall(SYS_futex, mutex, FUTEX_WAKE_PRIVATE, 1);
	return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Without the vDSO, musl asks the kernel for the time, which these tools hardly need. */
void *__vdsosym(const char *version, const char *name) /* NOLINT: musl's own name */
{
	(void)version;
	(void)name;
	return NULL;
}
