#include "format/pkcs7.h"

enum {
	TAG_INTEGER = 0x02,
	TAG_OCTETS = 0x04,
	TAG_OID = 0x06,
	TAG_SEQUENCE = 0x30,
	TAG_SET = 0x31,
	TAG_KEY_IDENTIFIER = 0x80,
	TAG_CONTEXT_0 = 0xa0,
	TAG_CONTEXT_1 = 0xa1,
};

#define LONG_LENGTH 0x80

#define OID_SIGNED_DATA "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
#define OID_COMMON_NAME "\x55\x04\x03"
#define OID_RSA_DIGESTS "\x2a\x86\x48\x86\xf7\x0d\x02"
#define OID_NIST_HASHES "\x60\x86\x48\x01\x65\x03\x04\x02"

static const struct {
	char oid[10];
	char name[12];
} hashes[] = {
	{ OID_NIST_HASHES "\x01", "sha256" },   { OID_NIST_HASHES "\x02", "sha384" },
	{ OID_NIST_HASHES "\x03", "sha512" },   { OID_NIST_HASHES "\x04", "sha224" },
	{ OID_NIST_HASHES "\x08", "sha3-256" }, { OID_NIST_HASHES "\x09", "sha3-384" },
	{ OID_NIST_HASHES "\x0a", "sha3-512" }, { OID_RSA_DIGESTS "\x04", "md4" },
	{ OID_RSA_DIGESTS "\x05", "md5" },      { "\x2b\x0e\x03\x02\x1a", "sha1" },
	{ "\x2b\x24\x03\x02\x01", "rmd160" },   { "\x2a\x81\x1c\xcf\x55\x01\x83\x11", "sm3" },
};

/* Takes the element at the front of @in if it has @tag, and gives its contents. */
static bool take(struct bytes *in, uint8_t tag, struct bytes *contents)
{
	if (in->size < 2 || in->data[0] != tag)
		return false;

	size_t header = 2;
	uint32_t length = in->data[1];

	if (length & LONG_LENGTH) {
		size_t digits = length - LONG_LENGTH;

		if (digits == 0 || digits > sizeof(length) || in->size < header + digits)
			return false;
		for (length = 0; digits--; header++)
			length = length << 8 | in->data[header];
	}
	if (!bytes_slice(*in, header, length, contents))
		return false;
	*in = (struct bytes){ in->data + header + length, in->size - header - length };
	return true;
}

static bool skip(struct bytes *in, uint8_t tag)
{
	struct bytes unused;

	return take(in, tag, &unused);
}

static bool oid_is(struct bytes oid, const char *wanted)
{
	return oid.size == strlen(wanted) && bytes_start_with(oid, wanted, oid.size);
}

static const char *hash_name(struct bytes oid)
{
	for (size_t i = 0; i < COUNT_OF(hashes); i++) {
		if (oid_is(oid, hashes[i].oid))
			return hashes[i].name;
	}
	return "unknown";
}

/* The common name or, without one, the last attribute. */
static bool read_name(struct bytes name, struct bytes *out)
{
	struct bytes attributes, attribute, oid;

	while (take(&name, TAG_SET, &attributes)) {
		while (take(&attributes, TAG_SEQUENCE, &attribute)) {
			if (!take(&attribute, TAG_OID, &oid) || !attribute.size ||
			    !take(&attribute, attribute.data[0], out))
				return false;
			if (oid_is(oid, OID_COMMON_NAME))
				return true;
		}
	}
	return name.size == 0;
}

static bool read_identity(struct bytes *info, struct pkcs7_signer *out)
{
	struct bytes identity, issuer;

	out->name = bytes_of("");
	if (take(info, TAG_KEY_IDENTIFIER, &out->key_id))
		return true;
	if (!take(info, TAG_SEQUENCE, &identity) || !take(&identity, TAG_SEQUENCE, &issuer) ||
	    !read_name(issuer, &out->name) || !take(&identity, TAG_INTEGER, &out->key_id))
		return false;
	/* A leading zero only keeps the number positive. */
	while (out->key_id.size > 1 && out->key_id.data[0] == 0)
		out->key_id = (struct bytes){ out->key_id.data + 1, out->key_id.size - 1 };
	return true;
}

static bool read_signer(struct bytes info, struct pkcs7_signer *out)
{
	struct bytes algorithm, oid;

	if (!skip(&info, TAG_INTEGER) || !read_identity(&info, out) ||
	    !take(&info, TAG_SEQUENCE, &algorithm) || !take(&algorithm, TAG_OID, &oid))
		return false;
	out->hash = hash_name(oid);
	skip(&info, TAG_CONTEXT_0); /* Signed attributes. */
	return skip(&info, TAG_SEQUENCE) && take(&info, TAG_OCTETS, &out->signature);
}

bool pkcs7_first_signer(struct bytes message, struct pkcs7_signer *out)
{
	struct bytes content, oid, wrapped, data, signers, first;

	if (!take(&message, TAG_SEQUENCE, &content) || !take(&content, TAG_OID, &oid) ||
	    !oid_is(oid, OID_SIGNED_DATA) || !take(&content, TAG_CONTEXT_0, &wrapped) ||
	    !take(&wrapped, TAG_SEQUENCE, &data))
		return false;
	/* The version, the digest algorithms and the detached content. */
	if (!skip(&data, TAG_INTEGER) || !skip(&data, TAG_SET) || !skip(&data, TAG_SEQUENCE))
		return false;
	skip(&data, TAG_CONTEXT_0); /* Certificates. */
	skip(&data, TAG_CONTEXT_1); /* Revocation lists. */
	return take(&data, TAG_SET, &signers) && take(&signers, TAG_SEQUENCE, &first) &&
	       read_signer(first, out);
}
