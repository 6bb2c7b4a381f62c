/* What the parts of lsmod share. */
#pragma once

#include "cli/cli.h"

void lsmod_print_json(const struct modrig_loaded_list *list);
