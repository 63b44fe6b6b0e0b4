/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_GROUP_H
#define ZENPMU_GROUP_H

#include <stdbool.h>

#include "events.h"

/* As read() returns it. */
struct reading {
	uint64_t count, enabled_ns, running_ns, values[GROUP_MAX];
};

/* A perf group on one CPU. All zeroes is a group that has not been tried yet. */
struct group {
	/* Events that are open. If there are none, @missing says why. */
	int count;
	enum reason missing;
	int fds[GROUP_MAX];
	void *pages[GROUP_MAX];
	struct reading last;
	/* Since the last report. It outlives the descriptors. */
	struct reading gained;
	/* It was closed for a part of that time. */
	bool interrupted;
};

/* With @spare_fds the group keeps one descriptor, not one for each event. */
void group_open(struct group *group, const struct encoding *encoding, int cpu, bool spare_fds);
/* Adds to @gained, or closes a group that the kernel ended when its CPU went offline. */
void group_read(struct group *group);
void group_start_period(struct group *group);

#endif
