/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SYMBOLS_PLT_H
#define ZENPMU_SYMBOLS_PLT_H

#include <gelf.h>

#include "table.h"

/* Adds NAME@plt for each stub through which the file calls another. @code is and stays finished. */
void plt_add_symbols(struct Elf *elf, struct symbols *code);

#endif
