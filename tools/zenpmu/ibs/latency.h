/* SPDX-License-Identifier: GPL-2.0-only */
/* A latency of 0 says that nothing was waited for, so the statistics leave those samples out. */
#ifndef ZENPMU_IBS_LATENCY_H
#define ZENPMU_IBS_LATENCY_H

#include "summary.h"

#define NR_BUCKETS 16

enum { QUANTILE_P50 = 1, QUANTILE_P99 = 4, NR_QUANTILES = 7 };

struct quantile {
	const char *name;
	unsigned int per_mille;
};

extern const struct quantile quantiles[NR_QUANTILES];

struct latency {
	struct amount zero, nonzero;
	double total_cycles; /* of each sample times its weight */

	/* Only if there are nonzero samples. */
	double mean_cycles;
	uint64_t quantile_cycles[NR_QUANTILES];
	struct amount buckets[NR_BUCKETS];
	unsigned int first_bucket, end_bucket;
};

static inline unsigned int bucket_from(unsigned int bucket)
{
	return 1U << bucket;
}

static inline unsigned int bucket_to(unsigned int bucket)
{
	return bucket_from(bucket + 1) - 1;
}

struct latency latency_of(const struct histogram *tally);

#endif
