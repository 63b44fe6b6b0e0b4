/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes samples out of a recording, so that every tool sees only the others. */
#ifndef ZENPMU_PERFDATA_THIN_OUT_H
#define ZENPMU_PERFDATA_THIN_OUT_H

#include <stdbool.h>
#include <stdint.h>

/*
 * For a plain file that has been read without fault, and whose samples end in their cgroup's id.
 * Exits if it cannot be written.
 */
void thin_out(const char *path, bool (*keeps)(void *state, uint64_t cgroup), void *state);

#endif
