/* SPDX-License-Identifier: GPL-2.0-only */
/* Some samples: how many they are, and for how much they stand. Shares go by the weight. */
#ifndef ZENPMU_IBS_AMOUNT_H
#define ZENPMU_IBS_AMOUNT_H

#include <stdint.h>

struct amount {
	uint64_t samples, weight;
};

static inline void amount_add(struct amount *sum, struct amount more)
{
	sum->samples += more.samples;
	sum->weight += more.weight;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif
