/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PMU_ENCODING_H
#define ZENPMU_PMU_ENCODING_H

#include <stdint.h>

#include "base/reason.h"

/* Of a server's 16 counters. Each group costs two calls for a slice, so wide ones are cheaper. */
#define WIDE_FABRIC_GROUP 12
#define GROUP_MAX WIDE_FABRIC_GROUP

enum pmu { PMU_CORE, PMU_L3, PMU_UMC, PMU_DF, PMU_POWER, PMUS };

struct pmu_kind {
	/* In sysfs. Where there are several, their numbers follow. */
	const char *name;
	/* The counters that one of our groups can rely on. */
	int group_size;
	/* The most that the monitor may hold all the time. The rest is for other programs. */
	int kept_counters;
	/* What it means if sysfs lacks the PMU although the uncore driver is loaded. */
	enum reason absent;
	/* Its units count nothing while their CPUs are offline. Memory is still used by others. */
	bool rests_while_offline;
	/* If it is not 0, a count may wrap unseen between readings that are further apart. */
	int longest_step_s;
};

extern const struct pmu_kind pmu_kinds[PMUS];

struct event {
	enum pmu pmu;
	/* Another PMU, whose events take no counter and may join a group of @pmu. Or NULL. */
	const char *free_source;
	/* As perf takes them, such as "event=0x76", or the name of an event in sysfs. */
	const char *terms;
};

struct encoding {
	enum reason missing;
	int count;
	uint32_t types[GROUP_MAX];
	uint64_t configs[GROUP_MAX];
};

/* @directory is the name of the PMU in sysfs. */
struct encoding encode_events(const struct event *const *events, int count, const char *directory);

#endif
