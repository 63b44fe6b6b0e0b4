/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's list of its symbols. */
#ifndef ZENPMU_SYMBOLS_KALLSYMS_H
#define ZENPMU_SYMBOLS_KALLSYMS_H

#include "binary.h"

/* NULL if it has none. */
const char *running_build_id(void);
/*
 * @anchor is the symbol whose @address the recording has. Sets the kernel's trouble if it finds no
 * list, and moves the list by as much as the kernel has moved since.
 */
void kallsyms_read(struct binary *kernel, const char *anchor, uint64_t address);
/* Puts the list into the cache, if it is that of the running kernel. */
void kallsyms_keep(const struct binary *kernel);

#endif
