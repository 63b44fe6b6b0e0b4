/* SPDX-License-Identifier: GPL-2.0-only */
/* --by: the samples of one unit, by each combination of the keys' values. */
#ifndef ZENPMU_IBS_GROUPS_H
#define ZENPMU_IBS_GROUPS_H

#include "base/tuples.h"
#include "keys.h"
#include "summary.h"

#define MAX_KEYS 16

struct groups {
	const char *pmu; /* NULL if the unit is left out */
	uint64_t samples;
	struct key keys[MAX_KEYS];
	size_t nr_keys;
	bool is_by_place; /* the row of a place can be noted with it */
	struct tally *measures; /* only their columns and views */
	size_t nr_measures;

	/* The keys' values, a mask of those that are valid, and the samples. */
	struct tuples rows;
	/* A row and a measure in one word, a value, and the samples. */
	struct tuples cells;
	size_t *order; /* of the rows to show */
	size_t nr_shown;
};

/* NULL if these samples have no value for it. */
const char *groups__key_text(const struct groups *groups, size_t row, size_t key);
uint64_t groups__samples(const struct groups *groups, size_t row);
/* As a summary of that row's samples would have it. The caller frees its entries. */
struct tally groups__tally(const struct groups *groups, size_t row, size_t measure);

void print_groups_text(const struct groups *groups);
void print_groups_csv(const struct groups units[NR_UNITS]);
void print_groups_json(const struct recording *recording, const struct groups units[NR_UNITS]);

#endif
