#include "modrig/certificates.h"

#include <errno.h>
#include <limits.h>
#include <openssl/pem.h>
#include <string.h>

/* It declares its PEM functions only if pem.h came first. */
#include <openssl/cms.h>

#include "cli/cli.h"

static bool is_signed_by_any(CMS_ContentInfo *message, STACK_OF(X509) * certificates)
{
	STACK_OF(CMS_SignerInfo) *signers = CMS_get0_SignerInfos(message);

	for (int i = 0; i < sk_CMS_SignerInfo_num(signers); i++) {
		for (int j = 0; j < sk_X509_num(certificates); j++) {
			if (CMS_SignerInfo_cert_cmp(sk_CMS_SignerInfo_value(signers, i),
						    sk_X509_value(certificates, j)) == 0)
				return true;
		}
	}
	return false;
}

/* Like the kernel, this trusts a listed key whatever its dates, purpose and issuer. */
static enum modrig_trust verify(void *certificates, const void *contents, size_t size,
				const void *der, size_t der_size)
{
	const unsigned char *cursor = der;
	CMS_ContentInfo *message = d2i_CMS_ContentInfo(NULL, &cursor, (long)der_size);
	BIO *input = size <= INT_MAX ? BIO_new_mem_buf(contents, (int)size) : NULL;
	enum modrig_trust trust = MODRIG_TRUST_MISMATCH;

	if (message && !is_signed_by_any(message, certificates))
		trust = MODRIG_TRUST_UNKNOWN_KEY;
	else if (message && input &&
		 CMS_verify(message, certificates, NULL, input, NULL,
			    CMS_BINARY | CMS_NOINTERN | CMS_NO_SIGNER_CERT_VERIFY) == 1)
		trust = MODRIG_TRUST_GOOD;
	BIO_free(input);
	CMS_ContentInfo_free(message);
	return trust;
}

static bool keep(STACK_OF(X509) * certificates, X509 *certificate)
{
	if (certificate && sk_X509_push(certificates, certificate) > 0)
		return true;
	X509_free(certificate);
	return false;
}

bool certificates_add(struct modrig_check_options *options, const char *path)
{
	FILE *file = fopen(path, "rbe");
	bool found = false;

	if (!file) {
		cli_message(CLI_ERROR, "%s: %s", path, strerror(errno));
		return false;
	}
	if (!options->data)
		options->data = sk_X509_new_null();
	options->verify = verify;

	/* DER starts with the tag of a sequence and a long length. */
	int first = ungetc(getc(file), file);

	if (options->data && first == (V_ASN1_SEQUENCE | V_ASN1_CONSTRUCTED))
		found = keep(options->data, d2i_X509_fp(file, NULL));
	while (options->data && keep(options->data, PEM_read_X509(file, NULL, NULL, NULL)))
		found = true;
	fclose(file);
	if (!found)
		cli_message(CLI_ERROR, "%s: holds no X.509 certificate, in PEM or DER", path);
	return found;
}

void certificates_release(struct modrig_check_options *options)
{
	sk_X509_pop_free(options->data, X509_free);
}
