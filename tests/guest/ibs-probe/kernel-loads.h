/* SPDX-License-Identifier: GPL-2.0-only */
/* User code that comes as near to the kernel as it may. */
#ifndef PROBE_KERNEL_LOADS_H
#define PROBE_KERNEL_LOADS_H

#include <stdint.h>

/* The one instruction of load_prefetches() that accesses memory. */
extern const char the_prefetch[];

void load_brushing_kernel(uint64_t steps);
void load_prefetches(uint64_t address, uint64_t steps);

#endif
