/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AMD_ZEN_CMDLINE_H
#define _AMD_ZEN_CMDLINE_H

#include <linux/types.h>

/* False after "zenpmu=off". For built-in code only. */
extern bool zenpmu_enabled;

#endif
