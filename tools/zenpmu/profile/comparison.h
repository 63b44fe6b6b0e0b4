/* SPDX-License-Identifier: GPL-2.0-only */
/* What has changed between two profiles, by absolute cost. */
#ifndef ZENPMU_PROFILE_COMPARISON_H
#define ZENPMU_PROFILE_COMPARISON_H

#include "profile.h"

enum { BEFORE, AFTER, SIDES };

struct side {
	const char *path;
	const json_t *profile;
	/* The units of work in each run, or 0. */
	double work;
};

/* A tree of JSON, as the page takes it. Exits if the two cannot be compared. */
json_t *compare_profiles(const struct side sides[SIDES]);

#endif
