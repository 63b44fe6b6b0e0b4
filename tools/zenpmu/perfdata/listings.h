/* SPDX-License-Identifier: GPL-2.0-only */
/* Symbols that come as text: the kernel's, and those of code that was compiled at run time. */
#ifndef ZENPMU_PERFDATA_LISTINGS_H
#define ZENPMU_PERFDATA_LISTINGS_H

#include "object.h"

/*
 * @anchor is the symbol whose @address the recording has. Sets the kernel's trouble if it finds no
 * list, and moves the list by as much as the kernel has moved since.
 */
void kallsyms__read(struct object *kernel, const char *anchor, uint64_t address);
void jit_map__read(struct object *object);

#endif
