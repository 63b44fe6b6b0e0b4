/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __AMD_IBS_RANGE_HINT_H
#define __AMD_IBS_RANGE_HINT_H

#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/evsel.h"
#include "util/pmu.h"
#include "util/pmus.h"

#define AMD_IBS_LEAST_LATENCY 128

/*
 * Returns the length of the advice put in @msg, or 0 if no latency is out of range.
 * Inline, because the Python binding links evsel.c with a fixed list of files.
 */
static inline int amd_ibs__range_hint(struct evsel *evsel, int err, char *msg, size_t size)
{
	static const struct {
		const char *pmu, *term;
		unsigned int config1_mask, most;
	} filters[] = {
		{ "ibs_op", "ldlat", 0xfff, 2048 },
		{ "ibs_fetch", "fetchlat", 0x7ff, 1920 },
	};
	struct perf_pmu *pmu = err == EINVAL ? evsel__find_pmu(evsel) : NULL;

	for (size_t i = 0; pmu && i < ARRAY_SIZE(filters); i++) {
		unsigned int cycles = evsel->core.attr.config1 & filters[i].config1_mask;

		if (strcmp(pmu->name, filters[i].pmu) || !cycles ||
		    (cycles >= AMD_IBS_LEAST_LATENCY && cycles <= filters[i].most))
			continue;
		return scnprintf(msg, size,
				 "The kernel refused %s.\n"
				 "%s takes %d to %u cycles, or 0 for no filter, but not %u.",
				 evsel__name(evsel), filters[i].term, AMD_IBS_LEAST_LATENCY,
				 filters[i].most, cycles);
	}
	return 0;
}

#endif
