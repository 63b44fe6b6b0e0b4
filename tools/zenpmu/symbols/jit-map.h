/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of code that a process has compiled at run time, from its perf-PID.map. */
#ifndef ZENPMU_SYMBOLS_JIT_MAP_H
#define ZENPMU_SYMBOLS_JIT_MAP_H

#include "binary.h"

/* NULL if it has no map, or no line for the address. The first call sets the trouble. */
struct symbol *jit_map_find(struct binary *map, uint64_t address);
/* Notes the lines whose names have been asked for. */
void jit_map_keep(const struct binary *map, struct notes *notes);

#endif
