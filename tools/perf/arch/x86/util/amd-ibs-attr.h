/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts a request for IBS samples into the form that the kernel takes. */
#ifndef __AMD_IBS_ATTR_H
#define __AMD_IBS_ATTR_H

#include <linux/string.h>

#include "util/event.h"
#include "util/evsel.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "cpuid.h"
#include "env.h"

#define AMD_IBS_CPUID 0x8000001b
#define AMD_IBS_CPUID_FILTERS_MODES (1U << 15)

/*
 * The IBS unit that must serve @evsel, if one must. The kernel hands precise
 * events to ibs_op, but with 'P' a core counter will do, and can exclude anything.
 */
static inline struct perf_pmu *amd_ibs__unit_of(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	struct perf_pmu *pmu;

	if (!x86__is_amd_cpu())
		return NULL;
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_RAW)
		return attr->precise_ip && !evsel->precise_max ? perf_pmus__find("ibs_op") : NULL;
	pmu = evsel__find_pmu(evsel);
	return pmu && strstarts(pmu->name, "ibs_") ? pmu : NULL;
}

static inline bool amd_ibs__filters_modes(void)
{
	unsigned int caps, ebx, ecx, edx;

	cpuid(AMD_IBS_CPUID, 0, &caps, &ebx, &ecx, &edx);
	return caps & AMD_IBS_CPUID_FILTERS_MODES;
}

/* If the user may not profile the kernel, perf will exclude it once the first open has failed. */
static inline bool amd_ibs__will_exclude_a_mode(const struct perf_event_attr *attr)
{
	return attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	       !perf_event_paranoid_check(1);
}

static inline void amd_ibs__fit_attr(struct evsel *evsel)
{
	struct perf_pmu *unit = amd_ibs__unit_of(evsel);
	struct perf_event_attr *attr = &evsel->core.attr;
	unsigned int bit;

	if (!unit)
		return;

	/* This is only perf's default. A 'G' or an 'H' is the user's, and is left to be refused. */
	if (!evsel->exclude_GH)
		attr->exclude_guest = 0;

	if (amd_ibs__will_exclude_a_mode(attr) && !amd_ibs__filters_modes() &&
	    perf_pmu__scan_file(unit, "format/swfilt", "config2:%u", &bit) == 1 && bit < 64)
		attr->config2 |= 1ULL << bit;
}

#endif
