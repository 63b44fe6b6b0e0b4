// SPDX-License-Identifier: GPL-2.0-only
/* Finds the PMUs that this machine has, and registers them in place of the tree's. */
#define pr_fmt(fmt) "amd_uncore: " fmt

#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <asm/msr.h>

#include "../generation.h"
#include "internal.h"
#include "module.h"

#define L3_COUNTERS 6
#define MIN_UPDATE_INTERVAL_MS 1U

static bool zen = true;
module_param(zen, bool, 0444);
MODULE_PARM_DESC(zen, "Use the zenpmu driver on AMD Zen, instead of the stock one");

LIST_HEAD(zen_uncore_pmus);
ktime_t zen_uncore_interval;

/* A node, and a CPU that can reach its registers. */
struct found_node {
	struct zen_uncore_node node;
	unsigned int cpu;
};

bool zen_uncore_takes_over(void)
{
	return zen && zen_generation();
}

/* CPUID may be a hypervisor's invention, so believe it only as far as the registers exist. */
static unsigned int __init usable_counters(unsigned int cpu, u32 first_msr, unsigned int claimed)
{
	unsigned int counters = min_t(unsigned int, claimed, ZEN_UNCORE_MAX_COUNTERS);
	u32 low, high;

	while (counters &&
	       rdmsr_safe_on_cpu(cpu, first_msr + (counters - 1) * ZEN_UNCORE_MSRS_PER_COUNTER,
				 &low, &high))
		counters--;
	return counters;
}

static int __init add_pmu(const char *name, const struct zen_uncore_unit *unit, u32 first_msr,
			  unsigned int counters, int node)
{
	struct zen_uncore_pmu *pmu;

	if (!counters)
		return 0;

	pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	INIT_LIST_HEAD(&pmu->domains);
	list_add_tail(&pmu->link, &zen_uncore_pmus);

	strscpy(pmu->name, name, sizeof(pmu->name));
	pmu->unit = unit;
	pmu->first_msr = first_msr;
	pmu->counters = counters;
	pmu->node = node;
	pmu->pmu.module = THIS_MODULE;
	pmu->pmu.attr_groups = unit->groups;
	zen_uncore_set_operations(&pmu->pmu);

	pmu->domain_of_cpu = alloc_percpu(struct zen_uncore_domain *);
	return pmu->domain_of_cpu ? 0 : -ENOMEM;
}

/* One PMU serves all the domains of its kind. */
static int __init add_shared_pmu(const char *name, const struct zen_uncore_unit *unit,
				 unsigned int cpu, unsigned int claimed)
{
	return add_pmu(name, unit, unit->first_msr, usable_counters(cpu, unit->first_msr, claimed),
		       ZEN_UNCORE_ANY_NODE);
}

/* A node's active UMCs have their registers back to back, whichever channels they are. */
static int __init add_umcs(const struct found_node *found, unsigned int *number)
{
	const struct zen_uncore_node *node = &found->node;
	char name[sizeof_field(struct zen_uncore_pmu, name)];
	unsigned int rank, counters;
	u32 msr = zen_uncore_umc.first_msr;
	int err = 0;

	for (rank = 0; rank < node->umcs && !err; rank++) {
		counters = usable_counters(found->cpu, msr, node->counters_per_umc);
		if (!counters)
			break;
		snprintf(name, sizeof(name), "amd_umc_%u", (*number)++);
		err = add_pmu(name, &zen_uncore_umc, msr, counters, node->id);
		msr += node->counters_per_umc * ZEN_UNCORE_MSRS_PER_COUNTER;
	}
	return err;
}

static int __init by_node_id(const void *a, const void *b)
{
	const struct found_node *left = a, *right = b;

	return (int)left->node.id - (int)right->node.id;
}

/* UMCs are numbered by rising Node ID. A node that is offline now gets none. */
static int __init add_pmus(void)
{
	unsigned int cpu, count = 0, umcs = 0, i;
	struct found_node *found;
	int err = 0;

	found = kvcalloc(num_online_cpus(), sizeof(*found), GFP_KERNEL);
	if (!found)
		return -ENOMEM;
	for_each_online_cpu(cpu) {
		found[count].cpu = cpu;
		smp_call_function_single(cpu, zen_uncore_read_node, &found[count++].node, true);
	}
	sort(found, count, sizeof(*found), by_node_id, NULL);

	if (boot_cpu_has(X86_FEATURE_PERFCTR_NB))
		err = add_shared_pmu("amd_df", zen_uncore_df(), found->cpu,
				     found->node.df_counters);
	if (boot_cpu_has(X86_FEATURE_PERFCTR_LLC) && !err)
		err = add_shared_pmu("amd_l3", zen_uncore_l3(), found->cpu, L3_COUNTERS);
	for (i = 0; i < count && !err; i++) {
		if (!i || found[i].node.id != found[i - 1].node.id)
			err = add_umcs(&found[i], &umcs);
	}

	kvfree(found);
	return err;
}

static int __init register_pmus(void)
{
	struct zen_uncore_pmu *pmu;
	int err;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		err = perf_pmu_register(&pmu->pmu, pmu->name, -1);
		if (err)
			return err;
		pmu->registered = true;
		pr_info("%u %s counters detected\n", pmu->counters, pmu->name);
	}
	return 0;
}

/* No event is left by now: each one holds a reference to the module. */
static void remove_pmus(void)
{
	struct zen_uncore_pmu *pmu, *next;

	list_for_each_entry_safe(pmu, next, &zen_uncore_pmus, link) {
		if (pmu->registered)
			perf_pmu_unregister(&pmu->pmu);
		list_del(&pmu->link);
		zen_uncore_free_domains(pmu);
		free_percpu(pmu->domain_of_cpu);
		kfree(pmu);
	}
}

static int __init bring_up(void)
{
	int err = add_pmus();

	if (err)
		return err;
	err = cpuhp_setup_state_cpuslocked(CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE,
					   "perf/x86/amd/uncore:online", zen_uncore_cpu_online,
					   zen_uncore_cpu_offline);
	if (err)
		return err;
	err = register_pmus();
	if (err)
		cpuhp_remove_state_nocalls_cpuslocked(CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE);
	return err;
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
		remove_pmus();
	else
		pr_info("zenpmu: uncore driver for Zen %u\n", zen_generation());
	return err;
}

void zen_uncore_exit(void)
{
	cpuhp_remove_state_nocalls(CPUHP_AP_PERF_X86_AMD_UNCORE_ONLINE);
	remove_pmus();
}
