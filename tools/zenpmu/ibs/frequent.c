// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/array.h"
#include "frequent.h"

#define FIRST_ORDER 10
#define HUGE_PAGE (2 << 20)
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

static struct value_count *free_slot_for(const struct frequent *table, uint64_t value)
{
	size_t index = home_of(table, value);

	while (table->slots[index].count)
		index = (index + 1) & (nr_slots(table) - 1);
	return &table->slots[index];
}

/* Moves the entries to @spare, and leaves the slots free. */
static void gather(struct frequent *table)
{
	for (size_t i = 0; i < table->used; i++) {
		table->spare[i] = *table->taken[i];
		table->taken[i]->count = 0;
	}
}

/* Puts them back, each less @cut. */
static void scatter(struct frequent *table, uint64_t cut)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->used; i++) {
		struct value_count entry = table->spare[i];

		table->spare[kept] = (struct value_count){ entry.value, entry.count - cut };
		kept += entry.count > cut;
	}
	for (size_t i = 0; i < kept; i++) {
		table->taken[i] = free_slot_for(table, table->spare[i].value);
		*table->taken[i] = table->spare[i];
	}
	table->used = kept;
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
	size_t bytes = sizeof(*table->slots) << order, entries;

	free(table->slots);
	table->order = order;
	table->slots = need(aligned_alloc(MIN(bytes, HUGE_PAGE), bytes));
	if (bytes >= HUGE_PAGE)
		madvise(table->slots, bytes, MADV_HUGEPAGE);
	memset(table->slots, 0, bytes);
	/* A batch may go over the load, and frequent__add() writes one entry more. */
	entries = nr_slots(table) / SLOTS_PER_VALUE + BATCH_SIZE + 1;
	table->spare = need(reallocarray(table->spare, entries, sizeof(*table->spare)));
	table->taken = need(reallocarray(table->taken, entries, sizeof(*table->taken)));
}

static void make_room(struct frequent *table)
{
	gather(table);
	if (nr_slots(table) / SLOTS_PER_VALUE >= table->limit) {
		scatter(table, median_count(table));
	} else {
		resize(table, table->order + 2);
		scatter(table, 0);
	}
}

void frequent__init(struct frequent *table, size_t limit)
{
	*table = (struct frequent){ .limit = limit };
	resize(table, FIRST_ORDER);
}

/*
 * Whether a slot is taken cannot be predicted. So each round tries one slot for every value,
 * without a branch, and leaves those that found another value there to the next.
 */
void frequent__add(struct frequent *table, uint64_t *values, size_t count)
{
	const struct frequent shape = *table; /* a copy, which the stores below cannot change */
	size_t places[BATCH_SIZE], used = table->used;

	table->total += count;
	for (size_t i = 0; i < count; i++) {
		places[i] = home_of(&shape, values[i]);
		__builtin_prefetch(&shape.slots[places[i]], 1);
	}
	while (count) {
		size_t left = 0;

		for (size_t i = 0; i < count; i++) {
			struct value_count *slot = &shape.slots[places[i]];
			uint64_t value = values[i], is_free = !slot->count;
			uint64_t owner = (value & -is_free) | (slot->value & (is_free - 1));

			slot->value = owner;
			slot->count += owner == value;
			shape.taken[used] = slot;
			used += is_free;
			values[left] = value;
			places[left] = (places[i] + 1) & (nr_slots(&shape) - 1);
			left += owner != value;
		}
		count = left;
	}
	table->used = used;
	while (table->used > MIN(table->limit, nr_slots(table) / SLOTS_PER_VALUE))
		make_room(table);
}

struct value_count *frequent__finish(struct frequent *table)
{
	gather(table);
	free(table->slots);
	free(table->taken);
	return table->spare;
}
