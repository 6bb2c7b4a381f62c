/* Verifying module signatures. Only the modrig program has the version that uses libcrypto. */
#pragma once

#include "modrig.h"

/*
 * Adds the certificates in a PEM or DER file to @options, or says why not. Release them with
 * certificates_release() either way.
 */
bool certificates_add(struct modrig_check_options *options, const char *path);
void certificates_release(struct modrig_check_options *options);
