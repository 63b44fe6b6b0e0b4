/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_ALLOC_H
#define ZENPMU_IBS_ALLOC_H

#include <err.h>
#include <stdlib.h>

static inline void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

static inline void *new_array(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

/* Gives a new last element, which the caller must fill. */
#define append(array, count)                                                                       \
	((array) = allocated(reallocarray(array, (count) + 1, sizeof(*(array)))),                  \
	 &(array)[(count)++])

#endif
