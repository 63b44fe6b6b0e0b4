/* SPDX-License-Identifier: GPL-2.0-only */
/* One file of HTML that loads nothing. Its script draws the data that it holds. */
#ifndef ZENPMU_PROFILE_PAGE_H
#define ZENPMU_PROFILE_PAGE_H

#include "profile.h"

void write_profile_page(const char *path, const json_t *profile);
void write_diff_page(const char *path, const json_t *comparison);

#endif
