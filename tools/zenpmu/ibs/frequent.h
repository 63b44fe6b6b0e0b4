/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts 64-bit values in bounded memory, by the method of Misra and Gries. Up to @limit different
 * values it is exact. Beyond that a count may be too low by @error, and a value that is missing
 * came at most that often. After n values, @error is at most 2n / @limit.
 */
#ifndef ZENPMU_IBS_FREQUENT_H
#define ZENPMU_IBS_FREQUENT_H

#include "perfdata/sample.h"

struct value_count {
	uint64_t value, count;
};

struct frequent {
	struct value_count *slots; /* free if the count is 0 */
	struct value_count **taken; /* the others, @used of them */
	struct value_count *spare;
	unsigned int order; /* of the number of slots */
	size_t used, limit;
	uint64_t total, error;
};

void frequent__init(struct frequent *table, size_t limit);
/* Takes at most BATCH_SIZE, and overwrites them. */
void frequent__add(struct frequent *table, uint64_t *values, size_t count);
/* Ends the counting, and hands over @table->used entries for the caller to free. */
struct value_count *frequent__finish(struct frequent *table);

#endif
