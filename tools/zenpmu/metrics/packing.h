/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_PACKING_H
#define ZENPMU_METRICS_PACKING_H

#include "plan.h"

/* Makes the sets for the plan's items, and points each event in their formulas to its place. */
void pack_events(struct plan *plan);

#endif
