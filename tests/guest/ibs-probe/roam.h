/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PROBE_ROAM_H
#define PROBE_ROAM_H

#include <stdbool.h>
#include <stdint.h>

void roam(uint32_t pmu_type, bool op, uint64_t steps);

#endif
