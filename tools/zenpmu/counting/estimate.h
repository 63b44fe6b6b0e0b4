/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From what was counted in time slices to a rate, with its error. Nothing here does I/O.
 *
 * Work is a measure that is known exactly for the whole period: cycles, or else time. The rate of
 * an event is its count for each unit of work in the slices, times that work. Idle time then
 * causes no error. This is the ratio estimator of survey sampling.
 *
 * The error has two parts. The slices are dealt into REPLICAS groups, and the estimate is made
 * again without each of them; a formula's results then spread as far as chance has moved it (the
 * jackknife). But no spread can show a phase that lay between the slices. So each tally also has a
 * doubt: the share by which it may be off for all that the slices cannot have seen.
 */
#ifndef ZENPMU_COUNTING_ESTIMATE_H
#define ZENPMU_COUNTING_ESTIMATE_H

#include "metrics/formula.h"

/* The slices of a period. More of them share a bin. */
#define BINS 32

/* All zeroes is an empty one. */
struct slices {
	int event_count;
	/* A bit for each bin that has something. */
	uint32_t used;
	/* For each bin its work and its counts, both with their weights. */
	double *bins;
	/* Of all bins. Only weights below 1 count here. */
	double work;
};

void slices_add(struct slices *slices, int bin, double weight, double work, const uint64_t *counts,
		int event_count);
void slices_clear(struct slices *slices);
void slices_free(struct slices *slices);

/*
 * Parts whose slices are taken at the same times, such as the threads of a CCX. Those that were not
 * counted all the time share one ratio, so a part that no slice has met is still estimated.
 */
struct pool {
	/* Has the exact parts. */
	struct tally tally;
	struct slices slices;
	/* Of the other parts. */
	double work, work_per_s, blocked_work;
};

/* @per_s turns a count of the part into a rate. */
void pool_add_exact(struct pool *pool, const uint64_t *counts, int event_count, double work,
		    double per_s);
/* The same for slices that have the whole period. */
void pool_add_whole(struct pool *pool, const struct slices *slices, double per_s);
/*
 * @blocked is the share of its work that no slice could have met. If a virtual machine had the
 * counters, for example, the slices lack just that machine's work.
 */
void pool_add_slices(struct pool *pool, const struct slices *slices, double work, double per_s,
		     double blocked);
/* Frees the pool. */
struct tally pool_estimate(struct pool *pool);

void tally_add(struct tally *sum, const struct tally *part);
void tally_free(struct tally *tally);

#endif
