// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "alloc.h"
#include "frequent.h"

#define FIRST_ORDER 8
#define SLOTS_PER_VALUE 4 /* a fuller table costs more in mispredicted probes than it saves */
#define LARGEST_CUT 255
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static size_t nr_slots(const struct frequent *table)
{
	return (size_t)1 << table->order;
}

/* One multiplication alone would crowd addresses of some strides together. */
static size_t home_of(const struct frequent *table, uint64_t value)
{
	value *= GOLDEN_RATIO;
	return (value ^ value >> 32) * GOLDEN_RATIO >> (64 - table->order);
}

static struct value_count *slot_for(const struct frequent *table, uint64_t value, size_t index)
{
	while (table->slots[index].count && table->slots[index].value != value)
		index = (index + 1) & (nr_slots(table) - 1);
	return &table->slots[index];
}

/* Moves the entries to @spare, and leaves the slots free. */
static void gather(struct frequent *table)
{
	struct value_count *next = table->spare, *end = table->slots + nr_slots(table);

	for (struct value_count *slot = table->slots; slot < end; slot++) {
		*next = *slot;
		next += slot->count != 0;
		slot->count = 0;
	}
}

/* Puts them back, each less @cut. */
static void scatter(struct frequent *table, uint64_t cut)
{
	size_t count = table->used;

	table->used = 0;
	for (size_t i = 0; i < count; i++) {
		struct value_count entry = table->spare[i];

		if (entry.count <= cut)
			continue;
		entry.count -= cut;
		*slot_for(table, entry.value, home_of(table, entry.value)) = entry;
		table->used++;
	}
	table->error += cut;
}

/* At least half of the entries can pay this in full, which is what bounds the error. */
static uint64_t median_count(const struct frequent *table)
{
	size_t entries[LARGEST_CUT + 1] = { 0 }, seen = 0;
	uint64_t count = 0;

	for (size_t i = 0; i < table->used; i++)
		entries[table->spare[i].count < LARGEST_CUT ? table->spare[i].count
							    : LARGEST_CUT]++;
	while (2 * seen < table->used)
		seen += entries[++count];
	return count;
}

static void resize(struct frequent *table, unsigned int order)
{
	free(table->slots);
	table->order = order;
	table->slots = allocated(reallocarray(NULL, nr_slots(table), sizeof(*table->slots)));
	memset(table->slots, 0, nr_slots(table) * sizeof(*table->slots));
	/* One entry over the load sets off the next step, and gather() writes one more. */
	table->spare = allocated(reallocarray(table->spare, nr_slots(table) / SLOTS_PER_VALUE + 2,
					      sizeof(*table->spare)));
}

static void make_room(struct frequent *table)
{
	gather(table);
	if (table->used > table->limit) {
		scatter(table, median_count(table));
	} else {
		resize(table, table->order + 1);
		scatter(table, 0);
	}
}

void frequent__init(struct frequent *table, size_t limit)
{
	*table = (struct frequent){ .limit = limit };
	resize(table, FIRST_ORDER);
}

/* A batch lets the cache misses of its values overlap. */
void frequent__flush(struct frequent *table)
{
	size_t homes[FREQUENT_BATCH], count = table->nr_waiting;
	unsigned int order = table->order;

	for (size_t i = 0; i < count; i++) {
		homes[i] = home_of(table, table->waiting[i]);
		__builtin_prefetch(&table->slots[homes[i]], 1);
	}
	for (size_t i = 0; i < count; i++) {
		uint64_t value = table->waiting[i];
		struct value_count *slot = slot_for(
			table, value, order == table->order ? homes[i] : home_of(table, value));

		slot->value = value;
		table->used += !slot->count++;
		while (table->used > table->limit ||
		       table->used > nr_slots(table) / SLOTS_PER_VALUE)
			make_room(table);
	}
	table->total += count;
	table->nr_waiting = 0;
}

struct value_count *frequent__finish(struct frequent *table)
{
	frequent__flush(table);
	gather(table);
	free(table->slots);
	return table->spare;
}
