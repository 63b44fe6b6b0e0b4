/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_PROFILE_VERDICT_H
#define ZENPMU_PROFILE_VERDICT_H

#include "profile.h"

/* Gives the profile its findings, of which the first is the verdict, and says what it could not see. */
void judge_profile(json_t *profile);

#endif
