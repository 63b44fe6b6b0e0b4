/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_DOMAINS_RANKING_H
#define ZENPMU_DOMAINS_RANKING_H

#include "listing.h"
#include "monitor.h"

/*
 * The workloads, or their parts, that have run: the highest first, by the figure that the options
 * name. Returns an array, to be freed. What ran in the top cgroup is no workload.
 */
struct workload **rank_workloads(const struct monitor *monitor, const struct listing *listing,
				 int *count);

#endif
