// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/array.h"
#include "roster.h"
#include "workloads/cgroup-tree.h"

/* A workload that has slept for so long gives way to one that runs. */
#define LONG_SLEEP_NS (3600 * NS_PER_S)

static struct seat *seat_of(const struct roster *roster, int count, const struct workload *workload)
{
	for (int i = 0; i < count; i++) {
		if (roster->seats[i].workload == workload)
			return &roster->seats[i];
	}
	return NULL;
}

/* The last is the first to lose its seat. */
static int by_claim(const void *left, const void *right)
{
	const struct seat *a = left, *b = right;

	return COMPARE(a->rank, b->rank)
		       ?: COMPARE(a->is_gone, b->is_gone)
		       ?: COMPARE(b->last_run_ns, a->last_run_ns)
				  ?: strcmp(a->workload->path, b->workload->path);
}

static void review_seats(struct roster *roster, const struct seating *seating)
{
	int kept = 0;

	for (int i = 0; i < roster->count; i++)
		roster->seats[i].rank = INT_MAX;
	for (int rank = 0; rank < seating->count; rank++) {
		struct seat *seat = seat_of(roster, roster->count, seating->ranked[rank]);

		if (seat)
			*seat = (struct seat){ seat->workload, seating->now_ns, .rank = rank };
	}
	for (int i = 0; i < roster->count; i++) {
		struct seat seat = roster->seats[i];

		seat.is_gone = seat.rank == INT_MAX && !cgroup_exists(seat.workload->path);
		if (!seat.is_gone || seating->now_ns - seat.last_run_ns < seating->grace_ns)
			roster->seats[kept++] = seat;
	}
	roster->count = kept;
	sort_array(roster->seats, roster->count, by_claim);
}

static bool gives_way(const struct seat *seat, int rank, const struct seating *seating)
{
	return seat->is_gone || seating->now_ns - seat->last_run_ns > LONG_SLEEP_NS ||
	       (rank < seating->leaders && seat->rank >= seating->leaders);
}

void roster_update(struct roster *roster, struct workloads *workloads,
		   const struct seating *seating)
{
	int unmoved;

	review_seats(roster, seating);
	unmoved = roster->count;
	for (int rank = 0; rank < seating->count; rank++) {
		struct seat newcomer = { seating->ranked[rank], seating->now_ns, .rank = rank };

		if (seat_of(roster, unmoved, newcomer.workload))
			continue;
		if (roster->count < seating->most_seats)
			*append(roster->seats, roster->count) = newcomer;
		else if (unmoved && gives_way(&roster->seats[unmoved - 1], rank, seating))
			roster->seats[--unmoved] = newcomer;
	}
	sort_array(roster->seats, roster->count, by_claim);
	for (int i = 0; i < roster->count; i++)
		workloads_keep(workloads, roster->seats[i].workload);
}
