/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_PACKING_H
#define ZENPMU_METRICS_PACKING_H

#include "plan.h"

/* How the core's counters are used. */
enum core_layout {
	NO_SLICES,
	/* One set stays for ops and instructions, and narrow ones take turns beside it. */
	OPS_BESIDE_SLICES,
	ONLY_SLICES,
};

/* Makes the sets for the plan's items and checks, and points each event in their formulas to its place. */
void pack_events(struct plan *plan, enum core_layout layout);
/* Whether a plan that was packed with NO_SLICES takes no more counters than it may keep. */
bool core_sets_may_stay(const struct plan *plan);

#endif
