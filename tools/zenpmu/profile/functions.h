/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_FUNCTIONS_H
#define ZENPMU_PROFILE_FUNCTIONS_H

#include "evidence.h"

/* The profile's functions with their lines, by falling time. @scales turn each run's weights into costs. */
json_t *describe_functions(const struct findings *findings, const double *scales);

#endif
