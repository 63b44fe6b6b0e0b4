/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __X86_AMD_LDLAT_H
#define __X86_AMD_LDLAT_H

#include <stdbool.h>

struct perf_pmu;

/* Whether @pmu, which may be NULL, is an IBS op unit that filters by load latency. */
bool amd_ldlat__offered(struct perf_pmu *pmu);

/* The event for the current --ldlat. Valid until the next call. */
const char *amd_ldlat__event(void);

#endif
