// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/util.h"
#include "estimate.h"

/* So many slices' worth of the work may differ wholly from the rest, and yet be missed. */
#define UNSEEN_SLICES 1.5

/* BINS if there is none. */
static int used_bin_from(const struct slices *slices, int bin)
{
	return bin < BINS && slices->used >> bin ? bin + __builtin_ctz(slices->used >> bin) : BINS;
}

#define for_each_used_bin(bin, slices)                                                             \
	for (int bin = used_bin_from(slices, 0); bin < BINS; bin = used_bin_from(slices, bin + 1))

/* Its work, and then its counts. */
static double *bin_at(const struct slices *slices, int bin)
{
	return slices->bins + bin * (1 + slices->event_count);
}

static double *use_bin(struct slices *slices, int bin, int event_count)
{
	if (!slices->bins) {
		slices->event_count = event_count;
		slices->bins = new_array(BINS * (1 + event_count), sizeof(double));
	}
	slices->used |= 1U << bin;
	return bin_at(slices, bin);
}

void slices_add(struct slices *slices, int bin, double weight, double work, const uint64_t *counts,
		int event_count)
{
	double *sums = use_bin(slices, bin % BINS, event_count);

	slices->work += MIN(weight, 1) * work;
	*sums++ += weight * work;
	for (int i = 0; i < event_count; i++)
		sums[i] += weight * counts[i];
}

void slices_clear(struct slices *slices)
{
	for_each_used_bin(bin, slices)
		memset(bin_at(slices, bin), 0, (1 + slices->event_count) * sizeof(double));
	slices->used = 0;
	slices->work = 0;
}

void slices_free(struct slices *slices)
{
	free(slices->bins);
	*slices = (struct slices){};
}

static void add_bin(double *sums, const struct slices *slices, int bin)
{
	for (int i = 0; i <= slices->event_count; i++)
		sums[i] += bin_at(slices, bin)[i];
}

void pool_add_exact(struct pool *pool, const uint64_t *counts, int event_count, double work,
		    double per_s)
{
	for (int i = 0; i < event_count; i++)
		pool->tally.per_s[i] += counts[i] * per_s;
	pool->tally.work_per_s += work * per_s;
}

void pool_add_whole(struct pool *pool, const struct slices *slices, double per_s)
{
	for_each_used_bin(bin, slices) {
		for (int i = 0; i < slices->event_count; i++)
			pool->tally.per_s[i] += bin_at(slices, bin)[1 + i] * per_s;
	}
	pool->tally.work_per_s += slices->work * per_s;
}

void pool_add_slices(struct pool *pool, const struct slices *slices, double work, double per_s,
		     double blocked)
{
	for_each_used_bin(bin, slices)
		add_bin(use_bin(&pool->slices, bin, slices->event_count), slices, bin);
	pool->slices.work += slices->work;
	pool->work += work;
	pool->work_per_s += work * per_s;
	pool->blocked_work += work * blocked;
}

/* A few slices that have most of the work count as few. */
static double effective_slices(const struct slices *slices)
{
	double sum = 0, squares = 0;

	for_each_used_bin(bin, slices) {
		sum += *bin_at(slices, bin);
		squares += *bin_at(slices, bin) * *bin_at(slices, bin);
	}
	return sum * sum / squares;
}

static struct tally estimate_from_slices(const struct pool *pool)
{
	const struct slices *slices = &pool->slices;
	double unseen = MAX(1 - slices->work / pool->work, 0),
	       blocked = pool->blocked_work / pool->work;
	double all[1 + GROUP_MAX] = {}, groups[REPLICAS][1 + GROUP_MAX] = {};
	struct tally tally = {
		.work_per_s = pool->work_per_s,
		.doubt = unseen * MIN(UNSEEN_SLICES / effective_slices(slices), 1) + blocked,
		.lasting_doubt = blocked,
		.shifts = new_array(REPLICAS, sizeof(*tally.shifts)),
		.scaled = true,
	};

	/* Each group has slices from all over the period, as the whole has. */
	for_each_used_bin(bin, slices) {
		add_bin(all, slices, bin);
		add_bin(groups[bin % REPLICAS], slices, bin);
	}
	for (int i = 0; i < slices->event_count; i++) {
		tally.per_s[i] = pool->work_per_s * all[1 + i] / all[0];
		for (int group = 0; group < REPLICAS; group++) {
			double work = all[0] - groups[group][0],
			       count = all[1 + i] - groups[group][1 + i];

			if (work >= 1)
				tally.shifts[group][i] =
					sqrt(unseen) *
					(pool->work_per_s * count / work - tally.per_s[i]);
		}
	}
	return tally;
}

struct tally pool_estimate(struct pool *pool)
{
	if (pool->work && pool->slices.work) {
		struct tally estimated = estimate_from_slices(pool);

		tally_add(&pool->tally, &estimated);
		tally_free(&estimated);
	} else if (pool->work && !pool->tally.missing) {
		pool->tally.missing = pool->blocked_work >= pool->work ? NOT_RUNNING : UNCERTAIN;
	}
	slices_free(&pool->slices);
	return pool->tally;
}

/* The parts' slices are at the same times, so their doubts do not cancel out. */
void tally_add(struct tally *sum, const struct tally *part)
{
	double work_per_s = sum->work_per_s + part->work_per_s;

	for (int i = 0; i < GROUP_MAX; i++)
		sum->per_s[i] += part->per_s[i];
	if (part->shifts && !sum->shifts)
		sum->shifts = new_array(REPLICAS, sizeof(*sum->shifts));
	for (int group = 0; part->shifts && group < REPLICAS; group++) {
		for (int i = 0; i < GROUP_MAX; i++)
			sum->shifts[group][i] += part->shifts[group][i];
	}
	if (work_per_s) {
		double share = part->work_per_s / work_per_s;

		sum->doubt += share * (part->doubt - sum->doubt);
		sum->lasting_doubt += share * (part->lasting_doubt - sum->lasting_doubt);
	}
	sum->work_per_s = work_per_s;
	sum->sources += part->sources;
	sum->blind_sources += part->blind_sources;
	sum->missing = sum->missing ?: part->missing;
	sum->scaled |= part->scaled;
}

void tally_free(struct tally *tally)
{
	free(tally->shifts);
	tally->shifts = NULL;
}
