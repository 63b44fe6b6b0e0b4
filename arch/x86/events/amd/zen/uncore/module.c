// SPDX-License-Identifier: GPL-2.0-only
/* Runs the driver in place of the tree's, and ties it to CPU hotplug and to suspend. */
#define pr_fmt(fmt) "amd_uncore: " fmt

#include <linux/cpu.h>
#include <linux/module.h>

#include <asm/cpu_device_id.h>

#include "../compat.h"
#include "../generation.h"
#include "internal.h"
#include "module.h"

#define MIN_UPDATE_INTERVAL_MS 1U

static bool zen = true;
module_param(zen, bool, 0444);
MODULE_PARM_DESC(zen, "Use the zenpmu driver on AMD Zen, instead of the stock one");

/* The stock module has no alias, so udev would never load it. */
static const struct x86_cpu_id with_l3_counters[] __maybe_unused = {
	X86_MATCH_VENDOR_FEATURE(AMD, X86_FEATURE_PERFCTR_LLC, NULL),
	{}
};
MODULE_DEVICE_TABLE(x86cpu, with_l3_counters);

ktime_t zen_uncore_interval;

/* While loading, PMUs wait for all CPUs, so that none appears with a part of its cpumask. */
static bool all_cpus_joined;

bool zen_uncore_takes_over(void)
{
	return zen && zen_generation();
}

static int zen_uncore_cpu_online(unsigned int cpu)
{
	struct zen_uncore_node node;
	int err;

	zen_uncore_read_node(&node);
	err = zen_uncore_add_umcs(cpu, &node) ?: zen_uncore_join_domains(cpu, node.id);
	if (!err && all_cpus_joined)
		zen_uncore_register_pmus();
	return err;
}

static int zen_uncore_suspend(ZEN_SYSCORE_ARGS)
{
	zen_uncore_set_suspended(true);
	return 0;
}

static void zen_uncore_resume(ZEN_SYSCORE_ARGS)
{
	zen_uncore_set_suspended(false);
}

static DEFINE_ZEN_SYSCORE(zen_uncore_syscore, zen_uncore_suspend, zen_uncore_resume);

/* Registering comes after all that can fail, since events can be opened from then on. */
static int __init bring_up(void)
{
	int err = zen_uncore_add_pmus();

	if (err)
		return err;
	err = cpuhp_setup_state_cpuslocked(CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE,
					   "perf/x86/amd/uncore:online", zen_uncore_cpu_online,
					   zen_uncore_leave_domains);
	if (err)
		return err;
	zen_register_syscore(&zen_uncore_syscore);
	all_cpus_joined = true;
	zen_uncore_register_pmus();
	return 0;
}

/* A machine with no units at all, such as most guests, is no error. */
int __init zen_uncore_load(unsigned int update_interval_ms)
{
	int err;

	if (!boot_cpu_has(X86_FEATURE_TOPOEXT))
		return -ENODEV;
	zen_uncore_interval = ms_to_ktime(max(update_interval_ms, MIN_UPDATE_INTERVAL_MS));

	cpus_read_lock();
	err = bring_up();
	cpus_read_unlock();

	if (err)
		zen_uncore_remove_pmus();
	else
		pr_info("zenpmu: uncore driver for Zen %u\n", zen_generation());
	return err;
}

void zen_uncore_exit(void)
{
	zen_unregister_syscore(&zen_uncore_syscore);
	cpuhp_remove_state_nocalls(CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE);
	zen_uncore_remove_pmus();
}
