/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether two series of runs differ by more than chance: Welch's test. Nothing here does I/O. */
#ifndef ZENPMU_PROFILE_NOISE_H
#define ZENPMU_PROFILE_NOISE_H

#include <stdbool.h>

/* With a single run on each side, runs are taken to differ by so much. */
#define ASSUMED_SPREAD 0.02

struct series {
	const double *values;
	int count;
	/* How many samples all the values together rest on, or 0 if they were counted. */
	double samples;
};

struct difference {
	double before, after;
	/* Chance gives a larger difference of the means only with the risk that was asked for. */
	double margin;
	bool is_real;
};

struct difference compare_series(struct series before, struct series after, double risk);

#endif
