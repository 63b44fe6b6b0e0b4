// SPDX-License-Identifier: GPL-2.0-only
#include "latency.h"

const struct quantile quantiles[NR_QUANTILES] = {
	{ "min", 0 },	{ "p50", 500 },	  { "p90", 900 },  { "p95", 950 },
	{ "p99", 990 }, { "p99.9", 999 }, { "max", 1000 },
};

/* A quantile is the least value that its share of the weight does not exceed (nearest rank). */
struct latency latency_of(const struct histogram *tally)
{
	struct latency latency = {};
	__uint128_t seen = 0, sum = 0;
	size_t next = 0, first = tally->nr_entries && !tally->entries->value;

	if (first)
		latency.zero = tally->entries->amount;
	latency.nonzero = (struct amount){ tally->valid.samples - latency.zero.samples,
					   tally->valid.weight - latency.zero.weight };
	for (size_t i = first; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];
		unsigned int bucket = 63 - __builtin_clzll(entry->value);

		if (!seen)
			latency.first_bucket = bucket;
		latency.end_bucket = bucket + 1;
		amount_add(&latency.buckets[bucket], entry->amount);
		seen += entry->amount.weight;
		sum += (__uint128_t)entry->amount.weight * entry->value;
		while (next < NR_QUANTILES && seen * 1000 >= (__uint128_t)latency.nonzero.weight *
								     quantiles[next].per_mille)
			latency.quantile_cycles[next++] = entry->value;
	}
	latency.total_cycles = sum;
	if (seen)
		latency.mean_cycles = (double)sum / seen;
	return latency;
}
