/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts the values of chosen columns, for one unit. */
#ifndef ZENPMU_IBS_SUMMARY_H
#define ZENPMU_IBS_SUMMARY_H

#include "frequent.h"
#include "request.h"

struct histogram {
	struct column column;
	enum tally_kind kind;
	struct amount *counts; /* by value, if they fit in 16 bits */
	uint64_t used_bits; /* no value is above it */
	struct frequent frequent; /* otherwise */

	/* From summary_finish(). A latency's go by value, the others' by falling weight. */
	struct value_count *entries;
	size_t nr_entries;
	struct amount valid; /* the samples that have the column */
	struct amount error; /* by which an entry may be too low */
};

struct tally_list {
	struct histogram **all;
	size_t count;
};

struct pattern;

/* Where the narrow fields of a register go in the key of a pattern. */
struct key_part {
	size_t index;
	uint64_t bits;
	unsigned int rotation;
};

struct summary {
	const char *pmu; /* NULL if the unit is not summarised */
	const struct request *request;
	const char *basis;
	struct amount total;
	bool overview;
	struct tally_list tallies;

	/* The same tallies, by how they are counted. */
	struct tally_list narrow, wide;
	struct pattern *patterns;
	struct key_part parts[IBS_OP_REGISTERS];
	size_t nr_parts;
};

void summary_init(struct summary *summary, enum unit unit, const struct columns *columns,
		  const struct request *request);
/* Takes at most BATCH_SIZE. */
void summary_add(struct summary *summary, const struct sample *const *samples, size_t count);
/* Counts only the total, the flags and the small fields, for samples that are alike in those. */
void summary_add_alike(struct summary *summary, const struct sample *sample, struct amount amount);
void summary_finish(struct summary *summary);
void summary_free(struct summary *summary);

/* For qsort(), of struct value_count. */
int by_falling_weight(const void *left, const void *right);

#endif
