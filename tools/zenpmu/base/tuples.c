// SPDX-License-Identifier: GPL-2.0-only
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

#include "array.h"
#include "tuples.h"

#define FIRST_SLOTS 64
#define MOST_PREFETCHED 64
#define WORDS_PER_LINE 8

static int compare_keys(const uint64_t *a, const uint64_t *b, size_t words)
{
	for (size_t i = 0; i < words; i++) {
		if (a[i] != b[i])
			return COMPARE(a[i], b[i]);
	}
	return 0;
}

static uint32_t hash_of(const struct tuples *table, const uint64_t *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < table->key_words; i++)
		hash = (hash ^ hash >> 32 ^ key[i] ^ key[i] >> 29) * MIXER;
	return hash >> 32;
}

/* The slots keep the hashes, because a look at the wrong row would miss the cache. */
static struct tuple_slot *slot_for(const struct tuples *table, const uint64_t *key, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct tuple_slot *slot = &table->slots[at & (table->nr_slots - 1)];

		if (!slot->row ||
		    (key && slot->hash == hash &&
		     !compare_keys(tuples_row(table, slot->row - 1), key, table->key_words)))
			return slot;
	}
}

static void grow(struct tuples *table)
{
	struct tuple_slot *old = table->slots;
	size_t nr_old = table->nr_slots;

	if (table->count == MAX_TUPLES)
		errx(EXIT_FAILURE,
		     "there are more than %d different values: ask for fewer, with --where or --align",
		     MAX_TUPLES);
	table->nr_slots = 2 * table->nr_slots ?: FIRST_SLOTS;
	table->slots = new_array(table->nr_slots, sizeof(*table->slots));
	table->rows = check_allocation(reallocarray(table->rows, table->nr_slots / 2,
						    table->row_words * sizeof(uint64_t)));
	for (size_t i = 0; i < nr_old; i++) {
		if (old[i].row)
			*slot_for(table, NULL, old[i].hash) = old[i];
	}
	free(old);
}

size_t tuples_add(struct tuples *table, const uint64_t *key)
{
	const uint32_t hash = hash_of(table, key);
	struct tuple_slot *slot;

	if (table->count == table->nr_slots / 2)
		grow(table);
	slot = slot_for(table, key, hash);
	if (!slot->row) {
		uint64_t *row = tuples_row(table, table->count++);

		memset(row, 0, table->row_words * sizeof(*row));
		memcpy(row, key, table->key_words * sizeof(*row));
		*slot = (struct tuple_slot){ hash, table->count };
	}
	return slot->row - 1;
}

size_t tuples_find(const struct tuples *table, const uint64_t *key)
{
	return table->count ? (size_t)slot_for(table, key, hash_of(table, key))->row - 1 : SIZE_MAX;
}

void tuples_prefetch(const struct tuples *table, const uint64_t *keys, size_t stride, size_t count)
{
	const size_t last = table->nr_slots - 1;
	uint32_t hashes[MOST_PREFETCHED];

	count = table->count ? MIN(count, MOST_PREFETCHED) : 0;
	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_of(table, keys + i * stride);
		__builtin_prefetch(&table->slots[hashes[i] & last]);
	}
	for (size_t i = 0; i < count; i++) {
		const struct tuple_slot *slot = &table->slots[hashes[i] & last];
		const uint64_t *row;

		for (size_t at = hashes[i]; slot->row && slot->hash != hashes[i];)
			slot = &table->slots[++at & last];
		row = tuples_row(table, (slot->row ?: 1) - 1);
		for (size_t word = 0; word < table->row_words; word += WORDS_PER_LINE)
			__builtin_prefetch(row + word);
		__builtin_prefetch(row + table->row_words - 1);
	}
}

static int compare_rows(const void *left, const void *right, void *table)
{
	return compare_keys(left, right, ((const struct tuples *)table)->key_words);
}

void tuples_sort(struct tuples *table)
{
	free(table->slots);
	table->slots = NULL;
	if (table->count)
		qsort_r(table->rows, table->count, table->row_words * sizeof(uint64_t),
			compare_rows, table);
}

void tuples_free(struct tuples *table)
{
	free(table->rows);
	free(table->slots);
}
