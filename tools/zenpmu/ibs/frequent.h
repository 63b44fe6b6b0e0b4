/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts 64-bit values in bounded memory, by the method of Misra and Gries. Up to @limit different
 * values it is exact. Beyond that a count may be too low by @error, and a value that is missing
 * came at most that often. After n values, @error is at most 2n / @limit. A count
 * that is cut takes its part of the weight with it.
 */
#ifndef ZENPMU_IBS_FREQUENT_H
#define ZENPMU_IBS_FREQUENT_H

#include "amount.h"
#include "perfdata/sample.h"

struct value_count {
	uint64_t value;
	struct amount amount;
};

struct frequent {
	struct value_count *entries;
	uint32_t *slots; /* an index plus one, or 0 */
	unsigned int order; /* of the number of slots */
	size_t used, limit;
	struct amount total;
	uint64_t error, heaviest;

	/* Once the table has been full: a bit for each value that has come lately. */
	uint64_t *sieve;
	int64_t drops_left; /* until the sieve is cleared */
};

void frequent_init(struct frequent *table, size_t limit);
/* Takes at most BATCH_SIZE. */
void frequent_add(struct frequent *table, const uint64_t *values, const uint64_t *weights,
		  size_t count);
/* Ends the counting, and hands over @table->used entries for the caller to free. */
struct value_count *frequent_finish(struct frequent *table);

#endif
