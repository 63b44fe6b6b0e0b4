/* SPDX-License-Identifier: GPL-2.0-only */
/* --by: the samples of one unit, by each combination of the keys' values. */
#ifndef ZENPMU_IBS_GROUPS_H
#define ZENPMU_IBS_GROUPS_H

#include "keys.h"
#include "summary.h"

#define MAX_KEYS 16

struct group_sums {
	struct amount amount;
	/* By measure: its values times their weights. That is of use for a latency. */
	uint64_t measured[];
};

struct groups {
	const char *pmu; /* NULL if the unit is left out */
	const char *basis;
	struct key keys[MAX_KEYS];
	size_t nr_keys;
	struct histogram *measures; /* only their columns and kinds */
	size_t nr_measures;

	/* The keys' values, a mask of those that are valid, and the sums. */
	struct tuples rows;
	/* A row and a measure in one word, a value, and an amount. */
	struct tuples cells;

	/* From groups_sort(). */
	struct group_sums *total;
	const char *sorted_by;
	size_t *order; /* of the rows to show */
	size_t nr_shown;
};

/* False if the unit lacks one of the keys. */
bool groups_init(struct groups *groups, struct job *job, enum unit unit, const struct names *keys,
		 const struct request *request);
void groups_add(struct groups *groups, const struct sample *sample);
/* Whether all that it has of a sample follows from its place. Then this may stand for the above. */
bool groups_are_of_places(const struct groups *groups);
void groups_add_place(struct groups *groups, const struct place *place, struct amount amount);
/* Whether that is "samples", "share", or one of its keys or latencies. */
bool groups_can_sort_by(const struct groups *groups, const char *name);
/* Ends the adding. Without a name, or with one that it lacks, the first latency or the share. */
void groups_sort(struct groups *groups, const char *name, size_t top);
void groups_free(struct groups *groups);

/* NULL if these samples have no value for it. */
const char *groups_key_text(const struct groups *groups, size_t row, size_t key);
/* As a summary of that row's samples would have it. The caller frees its entries. */
struct histogram groups_tally(const struct groups *groups, size_t row, size_t measure);

static inline struct group_sums *groups_sums(const struct groups *groups, size_t row)
{
	return (struct group_sums *)tuples_extra(&groups->rows, row);
}

#endif
