/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __AMD_IBS_SWFILT_HINT_H
#define __AMD_IBS_SWFILT_HINT_H

#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/evsel.h"
#include "util/pmu.h"
#include "util/pmus.h"

/*
 * Returns the length of the advice put in @msg, or 0 if swfilt would not help.
 * Inline, because the Python binding links evsel.c with a fixed list of files.
 */
static inline int amd_ibs__swfilt_hint(struct evsel *evsel, int err, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	struct perf_pmu *pmu;
	unsigned int bit;

	if (err != EINVAL || attr->exclude_user == attr->exclude_kernel)
		return 0;

	pmu = evsel__find_pmu(evsel);
	if (!pmu || !strstarts(pmu->name, "ibs_"))
		return 0;
	/* No file announces the hardware's own filter, but it came with these. */
	if (perf_pmu__scan_file(pmu, "caps/strmst", "%u", &bit) == 1 ||
	    perf_pmu__scan_file(pmu, "caps/fetchlat", "%u", &bit) == 1)
		return 0;
	if (perf_pmu__scan_file(pmu, "format/swfilt", "config2:%u", &bit) != 1 || bit >= 64 ||
	    (attr->config2 >> bit & 1))
		return 0;

	return scnprintf(
		msg, size,
		"The kernel refused %s.\n"
		"Before Zen 6, IBS takes the 'u' and 'k' modifiers only with the swfilt term:\n"
		"try %s/swfilt/%c, or see perf-amd-ibs(1).",
		evsel__name(evsel), pmu->name, attr->exclude_kernel ? 'u' : 'k');
}

#endif
