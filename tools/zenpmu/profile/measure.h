/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_MEASURE_H
#define ZENPMU_PROFILE_MEASURE_H

#include "sampler.h"

/*
 * Counts and samples the scope for its runs, or until a signal comes. The profile gets its host
 * and its counted figures. It exits if there is nothing to keep.
 * Those signals stay blocked, so that a second Ctrl-C loses nothing.
 */
void measure(const struct profile_options *options, struct sampler *sampler, struct runs *runs,
	     json_t *profile);

#endif
