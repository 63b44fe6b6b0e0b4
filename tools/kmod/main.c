// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu.ko: the parts of the series that a running stock kernel can take. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/namei.h>

#include "ref-cycles.h"
#include "zen/generation.h"
#include "zen/uncore/internal.h"

#define FIRST_WITH_UMC_PMUS 4

static unsigned int update_interval = 60 * MSEC_PER_SEC;
module_param(update_interval, uint, 0444);
MODULE_PARM_DESC(update_interval, "Milliseconds between reads of running counters");

static bool has_umcs, has_clocks;
module_param(has_umcs, bool, 0444);
MODULE_PARM_DESC(has_umcs, "Tells the verifier whether the amd_umc PMUs are this module's");

/* A tree's own driver may be a module that loads later, so its headers are asked too. */
static bool __init kernel_drives_umcs(void)
{
	struct path path;

#ifdef MSR_F19H_UMC_PERF_CTL
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_UNCORE))
		return true;
#endif
	if (kern_path("/sys/bus/event_source/devices/amd_umc_0", 0, &path))
		return false;
	path_put(&path);
	return true;
}

static const char *__init add_umcs(void)
{
	int err;

	if (zen_generation() < FIRST_WITH_UMC_PMUS)
		return "they need Zen 4 or later";
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE))
		return "this kernel has the series";
	if (kernel_drives_umcs())
		return "this kernel has its own driver for them";
	err = zen_uncore_bring_up(ZEN_UNCORE_ONLY_UMCS, update_interval);
	if (err)
		return err == -ENODEV ? "this machine shows none"
				      : "their driver has failed to start";
	return NULL;
}

static const char *__init add_clocks(void)
{
	if (zen_generation() >= FIRST_WITH_UMC_PMUS)
		return "they are for Zen 1 to 3";
	if (IS_ENABLED(CONFIG_PERF_EVENTS_AMD_ZEN_UNCORE))
		return "this kernel has the series";
	return zen_umc_clocks_add() ? NULL : "SMN shows no DDR4 channel of a known model";
}

static bool __init report(const char *feature, const char *why_not)
{
	if (why_not)
		pr_info("not adding %s: %s\n", feature, why_not);
	else
		pr_info("added %s\n", feature);
	return !why_not;
}

static int __init zenpmu_init(void)
{
	if (!zen_generation()) {
		pr_info("adding nothing: this is no AMD Zen\n");
		return -ENODEV;
	}
	report("ref-cycles", zen_ref_cycles_add());
	has_umcs = report("the memory controller PMUs", add_umcs());
	has_clocks = report("the memory clocks", add_clocks());
	if (zen_ref_cycles_has_pmu() || has_umcs)
		zen_guard_unload();
	else if (!has_clocks)
		return -ENODEV;
	return 0;
}
module_init(zenpmu_init);

static void __exit zenpmu_exit(void)
{
	if (zen_ref_cycles_has_pmu())
		zen_ref_cycles_remove();
	if (has_clocks)
		zen_umc_clocks_remove();
	if (has_umcs)
		zen_uncore_take_down();
}
module_exit(zenpmu_exit);

/* Where the stock driver of the fabric and the L3 is a module, nothing else loads it. */
MODULE_SOFTDEP("pre: amd-uncore");
MODULE_DESCRIPTION("ref-cycles and memory controller counters of AMD Zen");
MODULE_VERSION(ZENPMU_VERSION);
MODULE_LICENSE("GPL");
