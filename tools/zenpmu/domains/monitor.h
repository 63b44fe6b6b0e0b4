/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_MONITOR_H
#define ZENPMU_DOMAINS_MONITOR_H

#include <sys/resource.h>

#include "domain.h"
#include "metrics/plan.h"
#include "pmu/processor.h"
#include "pmu/topology.h"

/*
 * The part of a period in which the sliced groups count. They take turns in it, as many as there
 * are core or fabric sets. The kernel could rotate them too, but that costs it more.
 */
struct slice {
	int turns;
	/* The one that is on: negative before the first, and @turns after the last. */
	int turn;
	int64_t turn_ns, turn_started_ns, next_turn_ns;
	/* How long each has lasted in this period. */
	int64_t *took_ns;
};

struct monitor {
	struct wishes wishes;
	struct processor processor;
	struct topology topology;
	struct plan plan;
	struct unit *units[DOMAINS];
	int unit_counts[DOMAINS];
	/* Each domain's own. It is freed with the monitor. */
	void *states[DOMAINS];
	/* By set. Each UMC is a PMU of its own, and is encoded when it is opened. */
	struct encoding *encodings;
	/* Why there is no uncore PMU, if there is none. */
	enum reason no_uncore;
	bool spare_fds;
	/* As it was before the monitor raised it. */
	struct rlimit fd_limit;
	struct slice slice;
	int64_t started_ns, period_started_ns, polled_ns, polls;
};

/* Starts the first period, which is to last @period_ns. */
void monitor_open(struct monitor *monitor, const struct wishes *wishes, int64_t period_ns);
void monitor_close(struct monitor *monitor);
/* Does what is due, and returns how long the caller may sleep on the way to @deadline_ns. */
int64_t monitor_tend(struct monitor *monitor, int64_t deadline_ns);
/* Reads every counter, and follows CPUs and drivers that have come or gone. */
void monitor_end_period(struct monitor *monitor);
void monitor_start_period(struct monitor *monitor, int64_t period_ns);

static inline bool monitor_slices(const struct monitor *monitor)
{
	return monitor->wishes.share_percent < 100;
}

/* Why there are no UMCs, if there are none. */
enum reason why_no_umcs(const struct monitor *monitor);
/* The CPU that read a UMC when it was first seen with one. */
int umc_owner(const struct unit *umc);

#endif
