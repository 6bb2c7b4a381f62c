#include "base/nearest.h"

#include "tests/unit/unit.h"

static const struct {
	const char *typed, *meant;
} slips[] = {
	{ "vfat", "vfat" },       { "SND-PCM", "snd_pcm" }, { "vfta", "vfat" },
	{ "dumy", "dummy" },      { "dummmy", "dummy" },    { "dunmy", "dummy" },
	{ "e1000f", "e1000" },    { "e1000ee", "e1000e" },  { "snd_pmcc", "snd_pcm" },
	{ "sxd_pxmx", "(none)" }, { "vxxt", "(none)" },     { "sd", "(none)" },
	{ "", "(none)" },
};

TEST_EACH(finds_the_fewest_edits_that_the_length_allows, slips)
{
	static const char *const known[] = { "fat",   "vfat",   "dummy", "snd_pcm",
					     "e1000", "e1000e", "sg" };
	struct list names = { 0 };

	for (size_t i = 0; i < COUNT_OF(known); i++)
		list_add(test_arena, &names, known[i]);

	const char *nearest = nearest_name(slips[_i].typed, &names);

	ck_assert_str_eq(nearest ? nearest : "(none)", slips[_i].meant);
}
