/* SPDX-License-Identifier: GPL-2.0-only */
/* The CCXs and NUMA nodes of the machine that recorded. */
#ifndef ZENPMU_PERFDATA_CPUS_H
#define ZENPMU_PERFDATA_CPUS_H

#include "cursor.h"

/* By CPU: the number of its group plus one, or 0. */
struct cpu_groups {
	uint32_t *of;
	size_t nr_cpus;
};

/* From the features of a recording's header. CCXs are numbered in the order of their first CPUs. */
void cpus_read_ccxs(struct cpu_groups *ccxs, struct cursor *body);
void cpus_read_nodes(struct cpu_groups *nodes, struct cursor *body);

static inline bool cpus_group_of(const struct cpu_groups *groups, uint64_t cpu, uint64_t *group)
{
	*group = cpu < groups->nr_cpus ? groups->of[cpu] : 0;
	return (*group)--;
}

#endif
