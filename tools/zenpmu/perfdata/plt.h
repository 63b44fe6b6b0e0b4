/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PERFDATA_PLT_H
#define ZENPMU_PERFDATA_PLT_H

#include <gelf.h>

#include "symbols.h"

/* Adds NAME@plt for each stub through which the file calls another. @code is and stays finished. */
void plt__add_symbols(struct Elf *elf, struct symbols *code);

#endif
