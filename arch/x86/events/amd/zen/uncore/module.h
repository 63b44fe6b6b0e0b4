/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AMD_ZEN_UNCORE_MODULE_H
#define _AMD_ZEN_UNCORE_MODULE_H

#include <linux/types.h>

bool zen_uncore_takes_over(void);
int zen_uncore_load(unsigned int update_interval_ms);
void zen_uncore_exit(void);

#endif
