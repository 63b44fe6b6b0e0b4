/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_EVENTS_H
#define ZENPMU_EVENTS_H

#include <stdint.h>

#include "reason.h"

#define GROUP_MAX 4

/*
 * Events that are divided by each other count together, in one perf group.
 * A UMC may have only two counters, on which its two sets then take turns.
 */
enum set { SET_CORE, SET_L3_LOOKUPS, SET_L3_LATENCY, SET_UMC_BUS, SET_UMC_CAS, SETS };

enum { CORE_OPS, CORE_INSTRUCTIONS, CORE_CYCLES, CORE_P0_CYCLES };
enum { L3_ACCESSES, L3_MISSES };
enum { L3_LATENCY_SUM, L3_LATENCY_REQUESTS };
enum { UMC_CLOCKS, UMC_BUS_CLOCKS };
enum { UMC_READS, UMC_WRITES };

#define FIRST_UMC_SET SET_UMC_BUS

struct encoding {
	enum reason missing;
	uint32_t type;
	int count;
	uint64_t configs[GROUP_MAX];
};

/* Gives NO_PMU if sysfs has no @pmu. */
struct encoding events_encode(enum set set, int generation, const char *pmu);

#endif
