/* SPDX-License-Identifier: GPL-2.0-only */
/* Arrays that grow, and that are sorted and searched. */
#ifndef ZENPMU_BASE_ARRAY_H
#define ZENPMU_BASE_ARRAY_H

#include <err.h>
#include <stdlib.h>

#include "util.h"

/* An array has room up to the next power of two. */
static inline void *with_room(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array
				   : check_allocation(reallocarray(array, 2 * count ?: 1, size));
}

/* Gives a new last element, which the caller must fill. */
#define append(array, count)                                                                       \
	((array) = with_room(array, count, sizeof(*(array))), &(array)[(count)++])

/* qsort() takes no null pointer, even for no elements. */
#define sort_array(array, count, compare)                                                          \
	((count) > 0 ? qsort(array, count, sizeof(*(array)), compare) : (void)0)

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* How many elements start with a word that is at most @limit, in an array that is sorted by it. */
static inline size_t count_up_to(const void *array, size_t count, size_t size, uint64_t limit)
{
	size_t low = 0;

	while (count) {
		size_t half = count / 2;

		if (*(const uint64_t *)((const char *)array + (low + half) * size) <= limit) {
			low += half + 1;
			count -= half + 1;
		} else {
			count = half;
		}
	}
	return low;
}

#endif
