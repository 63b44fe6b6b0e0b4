// SPDX-License-Identifier: GPL-2.0-only
/* Usage: noise SEED. For each number of runs: how many of 2,000 pairs differ, if equal and if 10% apart. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "profile/noise.h"

#define PAIRS 2000
#define MOST_RUNS 10
#define RISK 0.01

static struct series draw(double *values, int count, double mean, double spread)
{
	for (int i = 0; i < count; i++)
		values[i] = mean * (1 + spread * sqrt(-2 * log(1 - drand48())) *
						cos(2 * M_PI * drand48()));
	return (struct series){ values, .count = count };
}

static int differing(int before_runs, int after_runs, double after_mean, double spread)
{
	double before[MOST_RUNS], after[MOST_RUNS];
	int count = 0;

	for (int pair = 0; pair < PAIRS; pair++)
		count += compare_series(draw(before, before_runs, 1, spread),
					draw(after, after_runs, after_mean, spread), RISK)
				 .is_real;
	return count;
}

int main(int argc, char **argv)
{
	static const int runs[][2] = {
		{ 1, 1 }, { 2, 2 }, { 1, 5 }, { 5, 5 }, { 3, 10 }, { 10, 10 }
	};

	srand48(atoi(argv[argc - 1]));
	for (size_t i = 0; i < sizeof(runs) / sizeof(*runs); i++)
		printf("%d,%d %d %d %d\n", runs[i][0], runs[i][1],
		       differing(runs[i][0], runs[i][1], 1, 0.02),
		       differing(runs[i][0], runs[i][1], 1, 0.15),
		       differing(runs[i][0], runs[i][1], 1.1, 0.02));
	return 0;
}
