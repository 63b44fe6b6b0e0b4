/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A perf group: events that the kernel puts on the counters together, and that one call reads.
 *
 * A group that records switches is led by the software event for context switches. At each one it
 * writes its counts, and the task that leaves, into its CPU's ring. It can do so only while it has
 * its counters. A group with a probe can also be made to write such a record without a switch.
 */
#ifndef ZENPMU_PMU_GROUP_H
#define ZENPMU_PMU_GROUP_H

#include <stddef.h>

#include "reading.h"

/* The events of an encoding, a software leader and a probe. */
#define GROUP_MAX_FDS (GROUP_MAX + 2)

/* What a group counts: all tasks on a CPU, or one thread and those that it starts. */
struct target {
	/* 0 for all tasks. */
	int thread;
	/* Negative for a thread, or if no CPU can count this now. */
	int cpu;
};

struct group_options {
	/*
	 * The kernel takes all other groups off their counters on each switch to a task with pinned
	 * events, such as a virtual CPU. A pinned group keeps its counters from that task.
	 */
	bool is_pinned;
	/* It keeps descriptors only for its leader and its probe. */
	bool spares_fds;
	bool records_switches, has_probe;
	/* An ordinary user may count only that. */
	bool only_user_code;
};

/* What read() gives, and a record holds. */
struct group_values {
	uint64_t count, enabled_ns, running_ns;
	struct {
		uint64_t count, id;
	} events[GROUP_MAX_FDS];
};

static inline size_t group_values_size(int event_count)
{
	return offsetof(struct group_values, events[event_count]);
}

/* All zeroes is a group that has not been tried yet. */
struct group {
	/* All that are open. If there are none, @missing says why. */
	int fd_count;
	enum reason missing;
	/* The encoding's events are those from @first on. */
	int first, event_count;
	struct target target;
	int fds[GROUP_MAX_FDS];
	void *pages[GROUP_MAX_FDS];
	struct reading last;
};

/* It is off at first. */
void group_open(struct group *group, const struct encoding *encoding, struct target target,
		struct group_options options);
void group_close(struct group *group, enum reason why);
/* A group that fails in one of these two is closed. */
void group_switch(struct group *group, bool on);
/* The group must have been on since its last reading. Returns false if it has no @step to give. */
bool group_read(struct group *group, bool is_core, struct reading *step);
void group_parse(const struct group_values *values, int first, int event_count,
		 struct reading *reading);

static inline int group_probe_fd(const struct group *group)
{
	return group->fds[group->fd_count - 1];
}

/* While it is on, the probe writes a record every millisecond. */
void group_set_probe(const struct group *group, bool on);

/* Whether @count counters are to be had now. It tries them with the events of @encoding. */
bool group_finds_counters(const struct encoding *encoding, int count, struct target target);
/* False if the kernel is built without perf's cgroups. */
bool kernel_records_cgroups(int cpu);

#endif
