/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef IBS_WORKLOAD_LOADS_H
#define IBS_WORKLOAD_LOADS_H

#include <stddef.h>
#include <stdint.h>

/* @steps must not be zero. */
void load_spin(uint64_t steps);
void load_chase(size_t bytes, uint64_t steps);
void load_streaming_stores(size_t bytes, uint64_t steps);

#endif
