/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts 64-bit values in bounded memory, by the method of Misra and Gries. Up to @limit different
 * values it is exact. Beyond that a count may be too low by @error, and a value that is missing
 * came at most that often. After n values, @error is at most 2n / @limit.
 */
#ifndef ZENPMU_IBS_FREQUENT_H
#define ZENPMU_IBS_FREQUENT_H

#include <stddef.h>
#include <stdint.h>

#define FREQUENT_BATCH 64

struct value_count {
	uint64_t value, count;
};

struct frequent {
	size_t nr_waiting;
	uint64_t waiting[FREQUENT_BATCH];
	struct value_count *slots; /* free if the count is 0 */
	struct value_count *spare;
	unsigned int order; /* of the number of slots */
	size_t used, limit;
	uint64_t total, error;
};

void frequent__init(struct frequent *table, size_t limit);
void frequent__flush(struct frequent *table);
/* Ends the counting, and hands over @table->used entries for the caller to free. */
struct value_count *frequent__finish(struct frequent *table);

/* Branch-free: whether a sample has an address is as good as random. */
static inline void frequent__add_if(struct frequent *table, uint64_t value, _Bool wanted)
{
	table->waiting[table->nr_waiting] = value;
	table->nr_waiting += wanted;
	if (table->nr_waiting == FREQUENT_BATCH)
		frequent__flush(table);
}

#endif
