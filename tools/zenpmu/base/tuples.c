// SPDX-License-Identifier: GPL-2.0-only
#include <stdbool.h>
#include <string.h>

#include "array.h"
#include "tuples.h"

#define FIRST_SLOTS 64

static int compare_keys(const uint64_t *a, const uint64_t *b, size_t words)
{
	for (size_t i = 0; i < words; i++) {
		if (a[i] != b[i])
			return COMPARE(a[i], b[i]);
	}
	return 0;
}

static uint32_t *slot_for(const struct tuples *table, const uint64_t *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < table->key_words; i++)
		hash = (hash ^ hash >> 32 ^ key[i] ^ key[i] >> 29) * MIXER;
	for (hash >>= 32;; hash++) {
		uint32_t *slot = &table->slots[hash & (table->nr_slots - 1)];

		if (!*slot || !compare_keys(tuples_row(table, *slot - 1), key, table->key_words))
			return slot;
	}
}

static void grow(struct tuples *table)
{
	if (table->count == MAX_TUPLES)
		errx(EXIT_FAILURE,
		     "there are more than %d different values: ask for fewer, with --where or --align",
		     MAX_TUPLES);
	free(table->slots);
	table->nr_slots = 2 * table->nr_slots ?: FIRST_SLOTS;
	table->slots = new_array(table->nr_slots, sizeof(*table->slots));
	table->rows = check_allocation(reallocarray(table->rows, table->nr_slots / 2,
						    table->row_words * sizeof(uint64_t)));
	for (size_t i = 0; i < table->count; i++)
		*slot_for(table, tuples_row(table, i)) = i + 1;
}

size_t tuples_add(struct tuples *table, const uint64_t *key)
{
	uint32_t *slot;

	if (table->count == table->nr_slots / 2)
		grow(table);
	slot = slot_for(table, key);
	if (!*slot) {
		uint64_t *row = tuples_row(table, table->count++);

		memset(row, 0, table->row_words * sizeof(*row));
		memcpy(row, key, table->key_words * sizeof(*row));
		*slot = table->count;
	}
	return *slot - 1;
}

size_t tuples_find(const struct tuples *table, const uint64_t *key)
{
	return table->count ? (size_t)*slot_for(table, key) - 1 : SIZE_MAX;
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
