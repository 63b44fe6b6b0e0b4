/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When each sliced group is on. Nothing here does I/O.
 *
 * A period has many rounds, and a round has a slot for each turn. The turns come in a random
 * order, and a slice lies at a random place in its slot. So the slices of a turn cover the whole
 * period evenly, and no load can be in step with them.
 */
#ifndef ZENPMU_COUNTING_SCHEDULE_H
#define ZENPMU_COUNTING_SCHEDULE_H

#include <stdint.h>

/* In a shorter one, the interrupts that start and end it would be much of what is counted. */
#define LEAST_SLICE_NS 1000000

/* For the core, where a container may have only a few of the slices. */
#define MOST_ROUNDS 128

struct slice {
	/* Rounds are numbered as their bins. */
	int turn, round;
	int64_t start_ns, length_ns;
};

struct schedule {
	int turns, most_rounds, share_percent;
	int64_t calls_ns;
	unsigned short random[3];

	/* A period of 0 has no known end. */
	int64_t started_ns, period_ns;
	int64_t slot_start_ns, slot_ns;
	/* The long gaps of this period, whose slots have passed without their slices. */
	int64_t skipped_ns;
	int round, place;
	int *order;
};

/* @turns is at least 1. */
void schedule_init(struct schedule *schedule, int turns, int most_rounds, int share_percent,
		   uint64_t seed);
void schedule_free(struct schedule *schedule);
/* A shorter period has too few slices for a good estimate, if the calls take as long as they did. */
int64_t schedule_least_period_ns(const struct schedule *schedule);
/* @calls_ns is how long it takes to start and end a slice everywhere. */
void schedule_start(struct schedule *schedule, int64_t now_ns, int64_t period_ns, int64_t calls_ns);
/* It leaves out the slots that have passed. */
struct slice schedule_next(struct schedule *schedule, int64_t now_ns);
/* The part of the period up to @now_ns that has had no slices, because we were held up. */
double schedule_missed_share(const struct schedule *schedule, int64_t now_ns);
/* How far apart to read a group that shares its counters, so that it gets BINS readings. */
int64_t schedule_step_ns(const struct schedule *schedule, int64_t now_ns);

#endif
