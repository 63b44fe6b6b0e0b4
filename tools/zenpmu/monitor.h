/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_MONITOR_H
#define ZENPMU_MONITOR_H

#include <sys/resource.h>

#include "group.h"
#include "processor.h"
#include "topology.h"

struct monitor {
	struct processor processor;
	struct topology topology;
	/* By CPU, CCX or UMC, as the set is counted. */
	struct group *groups[SETS];
	/* Of the core and L3 sets. Each UMC is a PMU of its own. */
	struct encoding encodings[SETS];
	/* Why there are no UMCs, if there are none. */
	enum reason no_umcs;
	bool spare_fds;
	/* As it was before the monitor raised it. */
	struct rlimit fd_limit;
	int64_t started_ns, period_started_ns, polled_ns;
};

void monitor_open(struct monitor *monitor);
/* Reads every counter, and follows CPUs and drivers that have come or gone. */
void monitor_poll(struct monitor *monitor);
/* Polls if that is due, and returns how long the caller may sleep on the way to @deadline_ns. */
int64_t monitor_tend(struct monitor *monitor, int64_t deadline_ns);
void monitor_start_period(struct monitor *monitor);

#endif
