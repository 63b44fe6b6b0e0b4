// SPDX-License-Identifier: GPL-2.0-only
/* Starts and ends the driver, and ties it to CPU hotplug and to suspend. */
#include <linux/cpu.h>

#include "../compat.h"
#include "internal.h"

#define MIN_UPDATE_INTERVAL_MS 1U

/* While loading, PMUs wait for all CPUs, so that none appears with a part of its cpumask. */
static bool all_cpus_joined;

static enum cpuhp_state hotplug_state;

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

/* The last CPU keeps its events across a suspend. */
static void set_own_domains_suspended(bool suspended)
{
	struct zen_uncore_pmu *pmu;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		struct zen_uncore_domain *domain = *this_cpu_ptr(pmu->domain_of_cpu);

		if (domain)
			zen_uncore_set_suspended(domain, suspended);
	}
}

static int zen_uncore_suspend(ZEN_SYSCORE_ARGS)
{
	set_own_domains_suspended(true);
	return 0;
}

static void zen_uncore_resume(ZEN_SYSCORE_ARGS)
{
	set_own_domains_suspended(false);
}

static DEFINE_ZEN_SYSCORE(zen_uncore_syscore, zen_uncore_suspend, zen_uncore_resume);

/* Registering comes last: once it has succeeded for one PMU, events can be opened. */
static int __init bring_up(enum zen_uncore_scope scope)
{
	bool alone = scope == ZEN_UNCORE_ALL_UNITS;
	int result = zen_uncore_add_pmus(scope);

	if (result)
		return result;
	if (!alone && list_empty(&zen_uncore_pmus))
		return -ENODEV;

	/* A driver beside us holds the fixed state. Both kinds go down before perf does. */
	hotplug_state = alone ? CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE : CPUHP_AP_ONLINE_DYN;
	result = cpuhp_setup_state_cpuslocked(
		hotplug_state, alone ? "perf/x86/amd/uncore:online" : "perf/x86/amd/umc:online",
		zen_uncore_cpu_online, zen_uncore_leave_domains);
	if (result < 0)
		return result;
	hotplug_state = result ?: hotplug_state;

	zen_register_syscore(&zen_uncore_syscore);
	all_cpus_joined = true;
	if (zen_uncore_register_pmus() || list_empty(&zen_uncore_pmus))
		return 0;

	zen_unregister_syscore(&zen_uncore_syscore);
	cpuhp_remove_state_nocalls_cpuslocked(hotplug_state);
	return -EIO;
}

int __init zen_uncore_bring_up(enum zen_uncore_scope scope, unsigned int update_interval_ms)
{
	int err;

	if (!boot_cpu_has(X86_FEATURE_TOPOEXT))
		return -ENODEV;
	zen_uncore_interval = ms_to_ktime(max(update_interval_ms, MIN_UPDATE_INTERVAL_MS));

	cpus_read_lock();
	err = bring_up(scope);
	cpus_read_unlock();

	if (err)
		zen_uncore_remove_pmus();
	return err;
}

void zen_uncore_take_down(void)
{
	zen_unregister_syscore(&zen_uncore_syscore);
	cpuhp_remove_state_nocalls(hotplug_state);
	zen_uncore_remove_pmus();
}
