/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_SUMMARY_H
#define ZENPMU_PROFILE_SUMMARY_H

#include "profile.h"

/* The verdict, the next thing to try, and the evidence, in at most 40 lines. */
void print_summary(const json_t *profile, const char *directory);

#endif
