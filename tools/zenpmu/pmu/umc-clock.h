/* SPDX-License-Identifier: GPL-2.0-only */
/* The memory channels of Zen 1 to 3, which have clocks in sysfs and no PMU. */
#ifndef ZENPMU_PMU_UMC_CLOCK_H
#define ZENPMU_PMU_UMC_CLOCK_H

#include <stdint.h>

#include "base/reason.h"

struct channel {
	int node, number, cpu;
	/* The last reading of its counter. */
	enum reason missing;
	uint64_t clocks, ns, starts;
};

/* An array, to be freed. */
struct channel *find_channels(int *count);
/* The active clock is the mean since the last call. */
void read_channel(struct channel *channel, struct value *configured_mhz, struct value *active_mhz);

#endif
