/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a kind of evidence points, in words. */
#ifndef ZENPMU_PROFILE_CULPRIT_H
#define ZENPMU_PROFILE_CULPRIT_H

#include "profile.h"

struct culprit {
	/* NULL if the samples are too few to tell. */
	json_t *function;
	/* Without its directories, or "". */
	const char *line;
	double share;
};

struct culprit find_culprit(const json_t *profile, const char *evidence);
/* The line of @function with most of the evidence, without its directories, or "". */
const char *main_line(const json_t *function, const char *evidence);
/* Such as "lookup (cart.c:11)". */
const char *place_text(const char *function, const char *line);
/* Such as "97% of that wait is in lookup (cart.c:11)". @what is "that wait" there. */
const char *culprit_text(const struct culprit *culprit, const char *what);
/* Such as "the heap". NULL if no data has most of the function's waiting. */
const char *data_text(const char *data);

#endif
