/* SPDX-License-Identifier: GPL-2.0-only */
/* Choices from the sequence that srand48() has seeded. */
#ifndef PROBE_DRAW_H
#define PROBE_DRAW_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define BIT(n) (1ULL << (n))
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
#define LIST(...) ((int64_t[]){ __VA_ARGS__ })
#define PICK(...) (LIST(__VA_ARGS__)[lrand48() % LENGTH(LIST(__VA_ARGS__))])

static inline bool rarely(void)
{
	return lrand48() % 16 == 0;
}

#endif
