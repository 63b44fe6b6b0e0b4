/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison in words. */
#ifndef ZENPMU_PROFILE_EXPLANATION_H
#define ZENPMU_PROFILE_EXPLANATION_H

#include "profile.h"

/* Of a total of the comparison, as a share of what it was before. It is 0 for noise. */
double real_change(const json_t *total);
/* Gives the comparison its verdict, and says where the change is and why. */
void explain_comparison(json_t *comparison);
void print_comparison(const json_t *comparison);

#endif
