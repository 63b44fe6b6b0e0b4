/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_ALLOC_H
#define ZENPMU_IBS_ALLOC_H

#include <err.h>
#include <stdlib.h>

#include "util.h"

static inline void *new_array(size_t count, size_t size)
{
	return need(calloc(count ?: 1, size));
}

/* Gives a new last element, which the caller must fill. */
#define append(array, count)                                                                       \
	((array) = need(reallocarray(array, (count) + 1, sizeof(*(array)))), &(array)[(count)++])

#endif
