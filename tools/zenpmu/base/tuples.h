/* SPDX-License-Identifier: GPL-2.0-only */
/* A hash table whose rows are a key of some words, and some more words for the caller. */
#ifndef ZENPMU_BASE_TUPLES_H
#define ZENPMU_BASE_TUPLES_H

#include <stddef.h>
#include <stdint.h>

#define MAX_TUPLES (1 << 24)

struct tuple_slot {
	uint32_t hash;
	uint32_t row; /* its index plus one */
};

struct tuples {
	size_t key_words, row_words;
	size_t count;
	uint64_t *rows; /* in the order of their arrival; they move when one is added */
	struct tuple_slot *slots;
	size_t nr_slots;
};

#define TUPLES(key, extra)                                                                         \
	{                                                                                          \
		.key_words = (key), .row_words = (key) + (extra)                                   \
	}

static inline uint64_t *tuples_row(const struct tuples *table, size_t index)
{
	return table->rows + index * table->row_words;
}

/* The caller's words of a row. They start as zeros. */
static inline uint64_t *tuples_extra(const struct tuples *table, size_t index)
{
	return tuples_row(table, index) + table->key_words;
}

/* These give the index of the row. */
size_t tuples_add(struct tuples *table, const uint64_t *key);
/* SIZE_MAX if there is none. */
size_t tuples_find(const struct tuples *table, const uint64_t *key);
/* For @count keys, @stride words apart, that are wanted next. Their cache misses then overlap. */
void tuples_prefetch(const struct tuples *table, const uint64_t *keys, size_t stride, size_t count);

/* By key. After this, rows can only be read. */
void tuples_sort(struct tuples *table);
void tuples_free(struct tuples *table);

#endif
