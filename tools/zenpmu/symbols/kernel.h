/* SPDX-License-Identifier: GPL-2.0-only */
/* Names in the kernel and its modules. @mapping is the one that has the address. */
#ifndef ZENPMU_SYMBOLS_KERNEL_H
#define ZENPMU_SYMBOLS_KERNEL_H

#include "kallsyms.h"

struct symbol *kernel_symbol(const struct search *search, const struct mapping *mapping,
			     uint64_t address);
/* False if there is no vmlinux. */
bool kernel_address_in_file(const struct search *search, const struct mapping *mapping,
			    uint64_t address, uint64_t *in_file);

#endif
