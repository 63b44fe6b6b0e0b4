/* SPDX-License-Identifier: GPL-2.0-only */
/* When the groups of all sources are opened, switched and read. */
#ifndef ZENPMU_COUNTING_COUNTING_H
#define ZENPMU_COUNTING_COUNTING_H

#include <sys/resource.h>

#include "booking.h"
#include "pmu/processor.h"
#include "pmu/topology.h"
#include "schedule.h"
#include "source.h"

struct counting {
	const struct plan *plan;
	const struct processor *processor;
	struct topology *topology;
	/* By set. Each UMC is a PMU of its own, and is encoded when it is opened. */
	struct encoding *encodings;
	/* Why there is no uncore PMU, if there is none. */
	enum reason no_uncore;

	struct source **sources;
	int source_count;
	/* By CPU: its source of the core PMU, or NULL. */
	struct source **cpus;
	/* NULL unless cgroups are counted. */
	struct booking *booking;

	bool spares_fds;
	/* As it was before it was raised. */
	struct rlimit fd_limit;

	struct schedule schedule;
	/* The one that is on, or else the next. */
	struct slice slice;
	bool slice_is_on;
	/* Of this period: how many have ended, and what their calls have taken. */
	int64_t slice_count, slice_calls_ns;
	/* Some group that is always on shares its counters, and is read in steps for its error. */
	bool has_shared;
	int64_t next_step_ns;
	/* @now_ns is when the present round of calls began. */
	int64_t now_ns, started_ns, period_started_ns, polled_ns, polls;
	/* The readings of the last poll, and of the one that started the period. */
	int64_t poll_took_ns, first_poll_took_ns;
	/* A bound on the time that the machine has been suspended since it started. */
	int64_t most_slept_ns;
};

void counting_init(struct counting *counting, const struct plan *plan,
		   const struct processor *processor, struct topology *topology);
void counting_free(struct counting *counting);

/* The sources belong to @counting. Their groups are opened by the next counting_open_groups(). */
struct source *counting_cpu(struct counting *counting, int cpu);
struct source *counting_add_thread(struct counting *counting, int thread);
struct source *counting_add_uncore(struct counting *counting, enum pmu pmu,
				   struct uncore_place place);
void counting_open_groups(struct counting *counting);

/* Reads every group that is always on, and follows the CPUs and the driver that have come or gone. */
void counting_poll(struct counting *counting);
/*
 * Switches slices and reads rings until a poll is due. Returns false before that if @deadline_ns
 * has come, @fd can be read, or a signal was handled.
 */
bool counting_wait(struct counting *counting, int64_t deadline_ns, int fd);
/* Before the first period: finds out how long the calls for a slice take. */
void counting_try_slice(struct counting *counting);
/* Before the last poll of a period. */
void counting_end_slice(struct counting *counting);
/* From the last poll on. A period of 0 has no known end. */
void counting_start_period(struct counting *counting, int64_t period_ns);

static inline int64_t counting_period_ns(const struct counting *counting)
{
	return counting->polled_ns - counting->period_started_ns;
}

#endif
