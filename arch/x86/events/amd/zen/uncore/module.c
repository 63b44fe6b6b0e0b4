// SPDX-License-Identifier: GPL-2.0-only
/* Runs the driver in place of the tree's. */
#include <linux/module.h>

#include <asm/cpu_device_id.h>

#include "../generation.h"
#include "internal.h"
#include "module.h"

static bool zen = true;
module_param(zen, bool, 0444);
MODULE_PARM_DESC(zen, "Use the zenpmu driver on AMD Zen, instead of the stock one");

/* The stock module has no alias, so udev would never load it. */
static const struct x86_cpu_id with_l3_counters[] __maybe_unused = {
	X86_MATCH_VENDOR_FEATURE(AMD, X86_FEATURE_PERFCTR_LLC, NULL), {}
};
MODULE_DEVICE_TABLE(x86cpu, with_l3_counters);

bool zen_uncore_takes_over(void)
{
	return zen && zen_generation();
}

/* A machine with no units at all, such as most guests, is no error. */
int __init zen_uncore_load(unsigned int update_interval_ms)
{
	int err = zen_uncore_bring_up(ZEN_UNCORE_ALL_UNITS, update_interval_ms);

	if (err)
		return err;
	pr_info("amd_uncore: zenpmu: uncore driver for Zen %u\n", zen_generation());
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_ZEN_UMC_CLOCK))
		zen_umc_clocks_add();
	if (!list_empty(&zen_uncore_pmus))
		zen_guard_unload();
	return 0;
}

void zen_uncore_exit(void)
{
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_ZEN_UMC_CLOCK))
		zen_umc_clocks_remove();
	zen_uncore_take_down();
}
