/* The signature trailer, and the PKCS#7 message in it. */
#include "format/signature.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct bytes input, struct arena *arena)
{
	const struct source source = source_of_memory("input", input);
	struct signature signature;

	if (signature_read(&source, arena, &signature, NULL) < 0)
		return;
	FUZZ_REQUIRE(signature.image_size <= input.size);
	if (signature.present) {
		fuzz_touch(signature.id_type);
		fuzz_touch(signature.signer);
		fuzz_touch(signature.hash);
		fuzz_touch(arena_copy(arena, signature.key_id.data, signature.key_id.size));
		fuzz_touch(arena_copy(arena, signature.value.data, signature.value.size));
	}
}
