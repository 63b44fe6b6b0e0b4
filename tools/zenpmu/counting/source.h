/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A source is a place at which one PMU counts: a CPU, a thread, or one of the uncore's units. It
 * has a meter for each of the plan's sets on that PMU. A meter keeps its group open, and adds up
 * what that has counted in this period.
 */
#ifndef ZENPMU_COUNTING_SOURCE_H
#define ZENPMU_COUNTING_SOURCE_H

#include "estimate.h"
#include "pmu/group.h"

struct counting;

struct meter {
	struct group group;
	bool is_sliced, is_on;
	/* Why it was closed before it was last opened. */
	enum reason was_missing;
	/* It has had to share its counters, in this period and in the last. */
	bool is_shared, was_shared;
	/* It has not been on for long enough to tell. */
	bool is_new;
	int next_bin;
	/* Up to when its counts are known. */
	int64_t known_ns;

	/* Of this period. They outlive the group. */
	struct reading gained;
	struct slices slices;
	/* The time in which something may have happened, and the group was not there to count it. */
	int64_t blind_ns;
};

/* Which of an uncore PMU's units. NOWHERE is any. */
struct uncore_place {
	int socket, ccx;
	/* Of a PMU that has its number in its name. */
	int number;
};

struct source {
	enum pmu pmu;
	/* For the uncore, the CPU is found from @place at each opening. */
	struct target target;
	struct uncore_place place;
	struct meter *meters;
};

/* Opens each group that is closed and may work now. */
void source_open(struct counting *counting, struct source *source);
void source_close(struct counting *counting, struct source *source, enum reason why);
void source_drain(const struct counting *counting, const struct source *source);
/* Reads the groups that are always on, or only those of them that share their counters. */
void source_read(struct counting *counting, struct source *source, bool only_shared);
void source_start_slice(struct counting *counting, struct source *source, int turn, int round);
/* A slice that has lasted too long gets a @weight below 1. */
void source_end_slice(struct counting *counting, struct source *source, double weight);
void source_start_period(struct counting *counting, struct source *source);

#endif
