/* SPDX-License-Identifier: GPL-2.0-only */
/* Tests of the monitor's arithmetic. They need no PMU, and their random inputs are seeded. */
#ifndef MONITOR_UNITS_H
#define MONITOR_UNITS_H

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define expect(condition)                                                                          \
	((condition) ? (void)0 : errx(1, "%s:%d: not true: %s", __FILE__, __LINE__, #condition))

#define expect_near(got, wanted, tolerance)                                                        \
	(fabs((double)(got) - (wanted)) <= (tolerance)                                             \
		 ? (void)0                                                                         \
		 : errx(1, "%s:%d: %s is %g, not %g", __FILE__, __LINE__, #got, (double)(got),     \
			(double)(wanted)))

/* From 0 to @limit - 1. */
static inline long random_below(long limit)
{
	return drand48() * limit;
}

void test_estimates(void);
void test_schedule(void);
void test_ledger(void);
void test_paths(void);
void test_formulas(void);
void test_packing(void);

#endif
