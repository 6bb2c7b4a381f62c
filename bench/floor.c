/*
 * The least that a job can cost. With no argument it only starts, with the codecs linked. Given a
 * module directory it decodes each compressed module, and reads the sections that an index needs
 * from each plain one, on every CPU.
 */
#include <err.h>
#include <fcntl.h>

#include "base/limits.h"
#include "base/pool.h"
#include "tree/image.h"
#include "tree/walk.h"

struct work {
	int directory;
	struct list paths;
	struct modrig_image images[LIMIT_THREADS];
};

static void read_module(void *data, size_t index, unsigned worker)
{
	struct work *work = data;
	struct modrig_image *image = &work->images[worker];
	struct modrig_error problem;
	struct elf_symtab symtab;
	struct bytes records;

	if (image_open(image, work->directory, work->paths.items[index], &problem) < 0 ||
	    image_modinfo(image, &records, &problem) < 0 ||
	    elf_symtab_read(&image->elf, &symtab, &problem) < 0)
		errx(1, "%s", problem.message);
	image_close(image);
}

int main(int argc, char **argv)
{
	static struct work work;
	static struct arena arena;
	struct modrig_error problem;

	if (argc < 2)
		return 0;
	if (walk_modules(argv[1], NULL, NULL, &arena, &work.paths, &problem) < 0)
		errx(1, "%s", problem.message);
	work.directory = open(argv[1], O_RDONLY | O_DIRECTORY);
	pool_run(work.paths.count, pool_cpus(), read_module, &work);
	return 0;
}
