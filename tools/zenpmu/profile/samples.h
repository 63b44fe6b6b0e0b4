/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_SAMPLES_H
#define ZENPMU_PROFILE_SAMPLES_H

#include "profile.h"

/*
 * Gives the profile what the recording says: its runs, functions, data sources, contended lines and
 * flame graph. With @only_user_code, the kernel's time is one more function.
 */
void describe_samples(json_t *profile, const char *path, const struct runs *runs,
		      bool only_user_code);

#endif
