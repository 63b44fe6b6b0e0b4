/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PMU_GROUP_H
#define ZENPMU_PMU_GROUP_H

#include <stdbool.h>

#include "encoding.h"

/* As read() returns it. */
struct reading {
	uint64_t count, enabled_ns, running_ns, values[GROUP_MAX];
};

enum target_kind { EVERY_TASK, ONE_THREAD, ONE_CGROUP };

/* What a group counts. A thread is counted on every CPU, and so are those that it starts. */
struct target {
	enum target_kind kind;
	/* The thread's id, or a descriptor of the cgroup's directory. */
	int id;
	/* Negative for a thread, or if no CPU can count this now. */
	int cpu;
};

/*
 * The kernel takes every shared group off its counters on each switch to a task with pinned
 * events, such as a virtual CPU. It leaves pinned groups alone, and sliced ones while they are off.
 */
enum holding { SHARED, PINNED, SLICED };

/* All zeroes is a group that has not been tried yet. */
struct group {
	/* Events that are open. If there are none, @missing says why. */
	int count;
	enum reason missing;
	/* Why it was closed before it was last opened. */
	enum reason was_missing;
	struct target target;
	enum holding holding;
	int fds[GROUP_MAX];
	void *pages[GROUP_MAX];
	struct reading last;
	/* Since the last report. It outlives the descriptors. */
	struct reading gained;
	/* It was opened or closed in that time. */
	bool interrupted;
	/* A read found counts but no time: the latest, and the one that began the period. */
	bool clock_stands, clock_stood;
	bool is_on, has_news;
};

/* With @spare_fds the group keeps one descriptor, not one for each event. */
void group_open(struct group *group, const struct encoding *encoding, struct target target,
		enum holding holding, bool spare_fds);
void group_close(struct group *group, enum reason why);
/* Whether @count counters are to be had now. It tries them with the events of @encoding. */
bool group_finds_counters(const struct encoding *encoding, int count, struct target target);
void group_switch(struct group *group, bool on);
/* Adds to @gained, or closes a group that the kernel has ended. */
void group_read(struct group *group);
void group_start_period(struct group *group);

#endif
