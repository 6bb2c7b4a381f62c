/* The signature that follows a module's ELF image. It is described here, never verified. */
#pragma once

#include "base/source.h"

struct signature {
	bool present;
	uint64_t image_size; /* Of what was signed; the whole source if there is no signature. */

	/* The rest is set if @present. */
	struct bytes message; /* The whole PKCS#7 message; empty in the old form. */
	const char *id_type;  /* "PKCS#7", or "X509" or "PGP" in the old form. */
	const char *signer;   /* The issuer's common name, or else the last part of its name. */
	struct bytes key_id;  /* The serial number or key identifier. */
	const char *hash;     /* Such as "sha256"; "unknown" for one that we cannot name. */
	struct bytes value;
};

/* Where the unsigned image ends. Both return -EBADMSG if a signature is there but malformed. */
int signature_image_size(const struct source *source, uint64_t *out, struct modrig_error *err);

/* Sets @present even when it fails with -EBADMSG. */
int signature_read(const struct source *source, struct arena *arena, struct signature *out,
		   struct modrig_error *err);
