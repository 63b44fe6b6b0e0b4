/* SPDX-License-Identifier: GPL-2.0-only */
/* The readings of the kernel's resource control. They take no counter of ours. */
#ifndef ZENPMU_PMU_RESCTRL_H
#define ZENPMU_PMU_RESCTRL_H

#include <stdint.h>

#include "base/reason.h"

enum resctrl_traffic { TOTAL_TRAFFIC, LOCAL_TRAFFIC, TRAFFIC_KINDS };

/* Follows one group over all L3 caches. All zeroes is one that has not been read. */
struct resctrl_reader {
	struct resctrl_cache *caches;
	int cache_count;
	/* Whether the last reading found any cache. */
	bool exists;
	int64_t started_ns, read_ns;
	struct value occupancy_bytes;
	/* Since @started_ns. */
	struct value bytes[TRAFFIC_KINDS];
};

/* Paths start with a slash, but that of the default group is empty. */
void resctrl_visit_groups(void (*visit)(const char *path, void *context), void *context);
void resctrl_read(struct resctrl_reader *reader, const char *path);
/* The sums start again from the last reading. */
void resctrl_restart(struct resctrl_reader *reader);
void resctrl_free(struct resctrl_reader *reader);

#endif
