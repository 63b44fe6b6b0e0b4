// SPDX-License-Identifier: GPL-2.0-only
#include "latency.h"

const struct quantile quantiles[NR_QUANTILES] = {
	{ "min", 0 },	{ "p50", 500 },	  { "p90", 900 },  { "p95", 950 },
	{ "p99", 990 }, { "p99.9", 999 }, { "max", 1000 },
};

/* A quantile is the least value that its share of the samples does not exceed (nearest rank). */
struct latency latency__of(const struct tally *tally)
{
	uint64_t zero = tally->nr_entries && !tally->entries->value ? tally->entries->count : 0;
	struct latency latency = { .zero = zero, .nonzero = tally->valid - zero };
	uint64_t seen = 0;
	size_t next = 0;

	for (size_t i = latency.zero ? 1 : 0; i < tally->nr_entries; i++) {
		const struct value_count *entry = &tally->entries[i];
		unsigned int bucket = 63 - __builtin_clzll(entry->value);

		if (!seen)
			latency.first_bucket = bucket;
		latency.end_bucket = bucket + 1;
		latency.buckets[bucket] += entry->count;
		seen += entry->count;
		latency.total_cycles += entry->count * entry->value;
		while (next < NR_QUANTILES &&
		       seen * 1000 >= latency.nonzero * quantiles[next].per_mille)
			latency.quantile_cycles[next++] = entry->value;
	}
	if (seen)
		latency.mean_cycles = (double)latency.total_cycles / seen;
	return latency;
}
