/* For programs that are not linked with libcrypto. */
#include "cli/cli.h"
#include "modrig/certificates.h"

bool certificates_add(struct modrig_check_options *options, const char *path)
{
	(void)options;
	cli_message(CLI_ERROR, "cannot use %s: this program was built without libcrypto", path);
	return false;
}

void certificates_release(struct modrig_check_options *options)
{
	(void)options;
}
