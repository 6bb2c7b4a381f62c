/*
 * Times commands against each other, taking turns so that all meet the same noise.
 *
 *   race [-r ROUNDS] [-b COMMAND] [-e DIRECTORY] SIDE...
 *
 * A SIDE is a file of NUL-terminated words: any NAME=VALUE settings, then a command. The setting
 * CHROOT=DIR runs it there. Its output goes to SIDE.out in a first round that is not counted.
 * Before each run, -b runs a shell command and -e drops a directory's files from the page cache.
 * Prints each side's median milliseconds, peak KiB and exit status.
 */
#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/str.h"
#include "sys/file.h"
#include "sys/shell.h"

#define MOST_ROUNDS 1001
#define FEWEST_ROUNDS 9
#define MILLISECONDS_PER_RACE 2500

struct side {
	const char *root;
	struct list environment;
	struct list command;
	double milliseconds[MOST_ROUNDS];
	long peak;
	int status;
};

static struct arena arena;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void read_side(const char *path, struct side *side)
{
	struct modrig_error problem;
	char *words;
	size_t size;

	if (file_read(path, &arena, &words, &size, &problem) < 0)
		errx(1, "%s", problem.message);
	list_add(&arena, &side->environment, "PATH=/usr/bin:/bin");
	list_add(&arena, &side->environment, "LC_CTYPE=C");
	for (const char *word = words; word < words + size; word += strlen(word) + 1) {
		if (side->command.count || !strchr(word, '='))
			list_add(&arena, &side->command, word);
		else if (str_after(word, "CHROOT="))
			side->root = str_after(word, "CHROOT=");
		else
			list_add(&arena, &side->environment, word);
	}
	if (!side->command.count)
		errx(1, "%s: no command", path);
}

static int evict(const char *path, const struct stat *about, int kind, struct FTW *place)
{
	int fd = kind == FTW_F ? open(path, O_RDONLY) : -1;

	(void)about;
	(void)place;
	if (fd >= 0) {
		posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
		close(fd);
	}
	return 0;
}

/* vfork adds least to the time of a program that lives for a fraction of a millisecond. */
__attribute__((noinline)) static pid_t start(const struct side *side, int output)
{
	/* NOLINTBEGIN(clang-analyzer-*.*fork): the child makes only plain system calls. */
	pid_t child = vfork();

	if (child == 0) {
		dup2(output, STDOUT_FILENO);
		if (!side->root || (chroot(side->root) == 0 && chdir("/") == 0))
			execve(side->command.items[0], (char **)side->command.items,
			       (char **)side->environment.items);
		_exit(127);
	}
	/* NOLINTEND(clang-analyzer-*.*fork) */
	return child;
}

static double run(struct side *side, const char *output_path)
{
	int output = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	struct rusage usage;

	if (output < 0)
		err(1, "%s", output_path);

	double before = now();
	pid_t child = start(side, output);

	if (child < 0 || wait4(child, &side->status, 0, &usage) < 0)
		err(1, "%s", (char *)side->command.items[0]);

	double elapsed = now() - before;

	close(output);
	side->peak = usage.ru_maxrss > side->peak ? usage.ru_maxrss : side->peak;
	return elapsed;
}

static int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static void prepare(const char *command, const char *cold_directory)
{
	const struct list no_variables = { 0 };
	struct modrig_error problem;

	if (command && shell_run(command, &no_variables, &arena, &problem) < 0)
		errx(1, "'%s' %s", command, problem.message);
	if (cold_directory && nftw(cold_directory, evict, 32, 0) != 0)
		err(1, "%s", cold_directory);
}

int main(int argc, char **argv)
{
	const char *before_each = NULL;
	const char *cold_directory = NULL;
	long wanted_rounds = 0;

	for (int option; (option = getopt(argc, argv, "r:b:e:")) != -1;) {
		if (option == 'r')
			wanted_rounds = strtol(optarg, NULL, 10);
		else if (option == 'b')
			before_each = optarg;
		else if (option == 'e')
			cold_directory = optarg;
		else
			return 2;
	}

	size_t count = (size_t)(argc - optind);
	struct side *sides = arena_array(&arena, count, sizeof(*sides));
	size_t rounds = 0;

	for (size_t i = 0; i < count; i++) {
		const char *path = argv[(size_t)optind + i];

		read_side(path, &sides[i]);
		prepare(before_each, NULL);
		run(&sides[i], arena_join(&arena, path, ".out"));
	}
	for (double end = now() + MILLISECONDS_PER_RACE; rounds < MOST_ROUNDS; rounds++) {
		if (wanted_rounds ? (long)rounds >= wanted_rounds
				  : rounds >= FEWEST_ROUNDS && now() > end)
			break;
		for (size_t turn = 0; turn < count; turn++) {
			struct side *side = &sides[(turn + rounds) % count];

			prepare(before_each, cold_directory);
			side->milliseconds[rounds] = run(side, "/dev/null");
		}
	}
	for (struct side *side = sides; side < sides + count; side++) {
		qsort(side->milliseconds, rounds, sizeof(double), compare_times);
		printf("%.3f %ld %d\n", side->milliseconds[rounds / 2], side->peak,
		       WIFEXITED(side->status) ? WEXITSTATUS(side->status) : 255);
	}
	return 0;
}
