/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tree's ibs.c calls. It keeps detection and the APIC; the PMUs become ours. */
#ifndef _AMD_ZEN_IBS_H
#define _AMD_ZEN_IBS_H

#include <linux/errno.h>
#include <linux/types.h>

#ifdef CONFIG_PERF_EVENTS_AMD_ZEN_IBS

bool zen_ibs_takes_over(void);
int zen_ibs_init(void);
void zen_ibs_cpu_start(void);
int zen_ibs_op_type(int stock_type);

#else

static inline bool zen_ibs_takes_over(void)
{
	return false;
}

static inline int zen_ibs_init(void)
{
	return -ENODEV;
}

static inline void zen_ibs_cpu_start(void)
{
}

static inline int zen_ibs_op_type(int stock_type)
{
	return stock_type;
}

#endif

#endif
