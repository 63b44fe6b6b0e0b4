/* SPDX-License-Identifier: GPL-2.0-only */
/* The paths of cgroups by their ids, also of those that have been removed in this period. */
#ifndef ZENPMU_WORKLOADS_CGROUP_PATHS_H
#define ZENPMU_WORKLOADS_CGROUP_PATHS_H

#include <stdbool.h>

#include "base/tuples.h"

struct cgroup_paths {
	struct tuples by_id;
	uint64_t period;
	bool has_walked;
	/* This period began with a walk, and what is not seen in it will be dropped. */
	bool is_pruning;
	/* After the last pruning. */
	size_t pruned_count;
};

void cgroup_paths_init(struct cgroup_paths *paths);
void cgroup_paths_free(struct cgroup_paths *paths);
/* Learns those that exist now. The first call comes once the kernel tells of new ones. */
void cgroup_paths_walk(struct cgroup_paths *paths);
/* From the kernel's record of a new cgroup. */
void cgroup_paths_note(struct cgroup_paths *paths, uint64_t id, const char *path);
/* NULL if it is not known. The text lasts until the next period. */
const char *cgroup_paths_find(struct cgroup_paths *paths, uint64_t id);
void cgroup_paths_start_period(struct cgroup_paths *paths);

#endif
