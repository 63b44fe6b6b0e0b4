/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The workloads that keep their rows from one period to the next, whether or not they run, so that
 * their counters go on. There are only so many seats.
 */
#ifndef ZENPMU_DOMAINS_ROSTER_H
#define ZENPMU_DOMAINS_ROSTER_H

#include "workloads/workloads.h"

struct seat {
	struct workload *workload;
	int64_t last_run_ns;
	/* In this period, or INT_MAX. */
	int rank;
	bool is_gone;
};

/* All zeroes is an empty one. */
struct roster {
	struct seat *seats;
	int count;
};

/*
 * @ranked are those that have run. The first @leaders of them get a seat in any case. A workload
 * whose cgroup is gone keeps its seat for @grace_ns, unless the seat is needed.
 */
struct seating {
	struct workload *const *ranked;
	int count, leaders, most_seats;
	int64_t now_ns, grace_ns;
};

/* Leaves the seats in the order of their ranks. */
void roster_update(struct roster *roster, struct workloads *workloads,
		   const struct seating *seating);

#endif
