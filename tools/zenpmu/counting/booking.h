/* SPDX-License-Identifier: GPL-2.0-only */
/* Carries the records of each CPU's ring into the ledger. */
#ifndef ZENPMU_COUNTING_BOOKING_H
#define ZENPMU_COUNTING_BOOKING_H

#include <poll.h>

#include "ledger.h"
#include "pmu/group.h"
#include "workloads/cgroup-paths.h"

struct booking {
	struct ledger ledger;
	struct cgroup_paths paths;
	struct booked_cpu *cpus;
	size_t ring_bytes;
	/* For each CPU, and then one that is the caller's. A ring that is half full wakes the poll. */
	struct pollfd *waits;
};

struct booking *booking_new(const struct plan *plan, int cpu_count);
void booking_free(struct booking *booking);
/* For a group that was just opened. The clock's comes first. It closes a group that it cannot take. */
void booking_attach(struct booking *booking, int cpu, int set, struct group *group);
/* After the clock's group was closed. The CPU's other groups must be closed too. */
void booking_detach(struct booking *booking, int cpu);
/* For a mark. It lies after all records that the CPU has written so far. */
int64_t booking_position(struct booking *booking, int cpu);
/* Books all records that are there. */
void booking_drain(struct booking *booking, int cpu);
/* Books everything up to the last mark of each CPU, and leaves later records in the rings. */
void booking_settle(struct booking *booking);

#endif
