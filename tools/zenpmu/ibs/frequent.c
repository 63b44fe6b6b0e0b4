// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "frequent.h"

#define FIRST_ORDER 10
#define SLOTS_PER_VALUE 4 /* a fuller table costs more in further probes than it saves */
#define LARGEST_CUT 255
#define SIEVE_ORDER 3 /* eight bits for each slot */
#define DROPS_PER_VALUE 2 /* for each of the limit, until the sieve is cleared */

static size_t nr_slots(const struct frequent *table)
{
	return (size_t)1 << table->order;
}

/* One multiplication alone would crowd addresses of some strides together. */
static size_t hash_of(uint64_t value, unsigned int bits)
{
	value *= MIXER;
	return (value ^ value >> 32) * MIXER >> (64 - bits);
}

/* Takes @cut off each count, and gives the entries that are left their slots. */
static void reindex(struct frequent *table, uint64_t cut)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->used; i++) {
		const struct value_count entry = table->entries[i];

		table->entries[kept] = entry;
		kept += entry.amount.samples > cut;
	}
	memset(table->slots, 0, nr_slots(table) * sizeof(*table->slots));
	for (size_t i = 0; i < kept; i++) {
		struct amount *amount = &table->entries[i].amount;
		size_t slot = hash_of(table->entries[i].value, table->order);

		amount->weight -= amount->weight / amount->samples * cut;
		amount->samples -= cut;
		while (table->slots[slot])
			slot = (slot + 1) & (nr_slots(table) - 1);
		table->slots[slot] = i + 1;
	}
	table->used = kept;
	table->error += cut;
}

/* At least half of the entries can pay this in full, which is what bounds the error. */
static uint64_t median_count(const struct frequent *table)
{
	size_t entries[LARGEST_CUT + 1] = { 0 }, seen = 0;
	uint64_t count = 0;

	/* That is the usual answer, and counting one value over and over is slow. */
	for (size_t i = 0; i < table->used; i++)
		seen += table->entries[i].amount.samples == 1;
	if (2 * seen >= table->used)
		return 1;
	for (size_t i = 0; i < table->used; i++)
		entries[MIN(table->entries[i].amount.samples, LARGEST_CUT)]++;
	for (seen = 0; 2 * seen < table->used;)
		seen += entries[++count];
	return count;
}

static void resize(struct frequent *table, unsigned int order)
{
	/* A batch may go over the load. */
	size_t entries = ((size_t)1 << order) / SLOTS_PER_VALUE + BATCH_SIZE;

	free(table->slots);
	table->order = order;
	table->slots = new_array(nr_slots(table), sizeof(*table->slots));
	table->entries =
		check_allocation(reallocarray(table->entries, entries, sizeof(*table->entries)));
}

static size_t sieve_words(const struct frequent *table)
{
	return (nr_slots(table) << SIEVE_ORDER) / 64;
}

static void make_room(struct frequent *table)
{
	if (nr_slots(table) / SLOTS_PER_VALUE >= table->limit) {
		reindex(table, median_count(table));
		table->sieve = table->sieve ?: new_array(sieve_words(table), sizeof(*table->sieve));
	} else {
		resize(table, table->order + 2);
		reindex(table, 0);
	}
}

void frequent_init(struct frequent *table, size_t limit)
{
	*table = (struct frequent){ .limit = limit };
	resize(table, FIRST_ORDER);
}

/* Those that have a bit in @chosen. */
static void enter(struct frequent *table, const uint64_t *values, const uint64_t *weights,
		  const size_t *hashes, uint64_t chosen)
{
	const size_t last = nr_slots(table) - 1;
	struct value_count *entries = table->entries;
	uint32_t *slots = table->slots;
	size_t used = table->used;

	for (; chosen; chosen &= chosen - 1) {
		const size_t i = __builtin_ctzll(chosen);
		const struct amount amount = { 1, weights[i] };
		size_t at = hashes[i] >> SIEVE_ORDER;

		while (slots[at] && entries[slots[at] - 1].value != values[i])
			at = (at + 1) & last;
		if (slots[at]) {
			amount_add(&entries[slots[at] - 1].amount, amount);
		} else {
			entries[used++] = (struct value_count){ values[i], amount };
			slots[at] = used;
		}
	}
	table->used = used;
	while (table->used > MIN(table->limit, nr_slots(table) / SLOTS_PER_VALUE))
		make_room(table);
}

/*
 * Most values of a full table come once and are cut again. It is cheaper to drop each value the first
 * time that it comes, and to forget now and then which have come. That is a cut of 1 too.
 * Returns a bit for each value that stays.
 */
static uint64_t sift(struct frequent *table, const size_t *hashes, size_t count)
{
	uint64_t *sieve = table->sieve, have_come = 0;

	if (table->drops_left <= 0) {
		memset(sieve, 0, sieve_words(table) * sizeof(*sieve));
		table->drops_left = DROPS_PER_VALUE * table->limit;
		table->error++;
	}
	for (size_t i = count; i--;) {
		const uint64_t word = sieve[hashes[i] / 64];

		have_come = 2 * have_come + (word >> hashes[i] % 64 & 1);
		sieve[hashes[i] / 64] = word | UINT64_C(1) << hashes[i] % 64;
	}
	table->drops_left -= count - __builtin_popcountll(have_come);
	return have_come;
}

void frequent_add(struct frequent *table, const uint64_t *values, const uint64_t *weights,
		  size_t count)
{
	const unsigned int order = table->order + SIEVE_ORDER;
	uint64_t weight = 0, heaviest = table->heaviest;
	size_t hashes[BATCH_SIZE];

	if (!count)
		return;
	for (size_t i = 0; i < count; i++) {
		weight += weights[i];
		heaviest = MAX(heaviest, weights[i]);
		hashes[i] = hash_of(values[i], order);
		__builtin_prefetch(&table->slots[hashes[i] >> SIEVE_ORDER]);
	}
	amount_add(&table->total, (struct amount){ count, weight });
	table->heaviest = heaviest;
	enter(table, values, weights, hashes,
	      table->sieve ? sift(table, hashes, count) : UINT64_MAX >> (64 - count));
}

struct value_count *frequent_finish(struct frequent *table)
{
	free(table->sieve);
	free(table->slots);
	return table->entries;
}
