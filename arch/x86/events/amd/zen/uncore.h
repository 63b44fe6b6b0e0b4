/* SPDX-License-Identifier: GPL-2.0-only */
/* For the tree's uncore.c alone: lets the amd-uncore module run our driver or its own. */
#ifndef _AMD_ZEN_UNCORE_H
#define _AMD_ZEN_UNCORE_H

#include <linux/module.h>

#ifdef CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE

#include "uncore/module.h"

/* A module cannot have one parameter twice, so a tree's own is shared. */
#ifndef ZEN_TREE_HAS_UPDATE_INTERVAL
static unsigned int update_interval = 60 * MSEC_PER_SEC;
module_param(update_interval, uint, 0444);
MODULE_PARM_DESC(update_interval, "Milliseconds between reads of running counters");
#endif

/* A macro, since the tree's own parameter is declared further down. */
#define zen_uncore_init() zen_uncore_load(update_interval)

#else

static inline bool zen_uncore_takes_over(void)
{
	return false;
}

static inline int zen_uncore_init(void)
{
	return -ENODEV;
}

static inline void zen_uncore_exit(void)
{
}

#endif

#endif
