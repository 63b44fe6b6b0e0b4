/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_ALLOC_H
#define ZENPMU_IBS_ALLOC_H

#include <err.h>
#include <stdlib.h>

#include "util.h"

/* Gives a new last element, which the caller must fill. */
#define append(array, count)                                                                       \
	((array) = need(reallocarray(array, (count) + 1, sizeof(*(array)))), &(array)[(count)++])

#endif
