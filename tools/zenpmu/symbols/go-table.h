/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SYMBOLS_GO_TABLE_H
#define ZENPMU_SYMBOLS_GO_TABLE_H

#include <gelf.h>

#include "table.h"

/* Adds the functions that a program of Go 1.16 or later lists for its own stack traces. */
void go_add_symbols(Elf *elf, struct symbols *code);

#endif
