/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_SCREEN_STANDOUTS_H
#define ZENPMU_SCREEN_STANDOUTS_H

#include "domains/report.h"

/* A workload's part of what all have of the figure, from 0 to 1. */
double share_of_all(const struct report *report, const struct row *row, const char *key);
/* It makes much of the machine's memory reads, and far more than its share of the CPU time. */
bool is_memory_hog(const struct report *report, const struct row *row);

#endif
