/* SPDX-License-Identifier: GPL-2.0-only */
/* The times and counts of a group, and the step between two such readings. */
#ifndef ZENPMU_PMU_READING_H
#define ZENPMU_PMU_READING_H

#include <stdbool.h>

#include "encoding.h"

/* No core event comes near this. Before 6.6.28, a counter that the kernel clears leaps by 2^47. */
#define MOST_CORE_EVENTS_PER_NS 1000
#define LEAST_LEAP (1ULL << 40)

struct reading {
	uint64_t enabled_ns, running_ns, counts[GROUP_MAX];
};

/* Returns false if the step cannot be real. A count falls when the kernel has reset its event. */
static inline bool reading_step(struct reading *step, const struct reading *last,
				const struct reading *now, int events, bool is_core)
{
	if (now->enabled_ns < last->enabled_ns || now->running_ns < last->running_ns)
		return false;
	step->enabled_ns = now->enabled_ns - last->enabled_ns;
	step->running_ns = now->running_ns - last->running_ns;
	for (int i = 0; i < events; i++) {
		step->counts[i] = now->counts[i] - last->counts[i];
		if (now->counts[i] < last->counts[i] ||
		    (is_core &&
		     step->counts[i] > LEAST_LEAP + MOST_CORE_EVENTS_PER_NS * step->running_ns))
			return false;
	}
	return true;
}

#endif
