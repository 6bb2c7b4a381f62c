/* Just enough of PKCS#7 (RFC 5652) to say who signed a module, and how. */
#pragma once

#include "base/bytes.h"

/* Each range points into the message. */
struct pkcs7_signer {
	struct bytes name; /* Empty if the message gives only a key identifier. */
	struct bytes key_id;
	const char *hash;
	struct bytes signature;
};

/* Returns false unless @message is signed data in DER, with at least one signer. */
bool pkcs7_first_signer(struct bytes message, struct pkcs7_signer *out);
