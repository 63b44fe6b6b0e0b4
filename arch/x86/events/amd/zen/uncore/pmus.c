// SPDX-License-Identifier: GPL-2.0-only
/* Finds the PMUs that this machine has, and registers them with perf. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "../compat.h"
#include "internal.h"

#define L3_COUNTERS 6
#define UNREGISTER_PAUSE_MS 20

LIST_HEAD(zen_uncore_pmus);

/* A node, and a CPU that can reach its registers. */
struct found_node {
	struct zen_uncore_node node;
	unsigned int cpu;
};

/* CPUID may be a hypervisor's invention, so believe it only as far as the registers exist. */
static unsigned int usable_counters(unsigned int cpu, u32 first_msr, unsigned int claimed)
{
	unsigned int counters = min_t(unsigned int, claimed, ZEN_UNCORE_MAX_COUNTERS);
	u64 value;

	while (counters &&
	       rdmsrq_safe_on_cpu(cpu, first_msr + (counters - 1) * ZEN_UNCORE_MSRS_PER_COUNTER,
				  &value))
		counters--;
	return counters;
}

static int add_pmu(const char *name, const struct zen_uncore_unit *unit, u32 first_msr,
		   unsigned int counters, int node)
{
	struct zen_uncore_pmu *pmu;

	if (!counters)
		return 0;

	pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->domain_of_cpu = alloc_percpu(struct zen_uncore_domain *);
	if (!pmu->domain_of_cpu) {
		kfree(pmu);
		return -ENOMEM;
	}

	INIT_LIST_HEAD(&pmu->domains);
	strscpy(pmu->name, name, sizeof(pmu->name));
	pmu->unit = unit;
	pmu->first_msr = first_msr;
	pmu->counters = counters;
	pmu->node = node;
	pmu->pmu.module = THIS_MODULE;
	pmu->pmu.attr_groups = unit->groups;
	zen_uncore_set_operations(&pmu->pmu);

	list_add_tail(&pmu->link, &zen_uncore_pmus);
	return 0;
}

/* One PMU serves all the domains of its kind. */
static int __init add_shared_pmu(const char *name, const struct zen_uncore_unit *unit,
				 unsigned int cpu, unsigned int claimed)
{
	return add_pmu(name, unit, unit->first_msr, usable_counters(cpu, unit->first_msr, claimed),
		       ZEN_UNCORE_ANY_NODE);
}

static unsigned int umcs_so_far(int node)
{
	struct zen_uncore_pmu *pmu;
	unsigned int count = 0;

	list_for_each_entry(pmu, &zen_uncore_pmus, link)
		count += pmu->unit == &zen_uncore_umc &&
			 (node == ZEN_UNCORE_ANY_NODE || pmu->node == node);
	return count;
}

/*
 * Gives the next numbers to those of the node's UMCs that have none yet. Active
 * UMCs have their registers back to back, whichever channels they are.
 */
int zen_uncore_add_umcs(unsigned int cpu, const struct zen_uncore_node *node)
{
	char name[sizeof_field(struct zen_uncore_pmu, name)];
	unsigned int rank;
	int err = 0;

	for (rank = umcs_so_far(node->id); rank < node->umcs && !err; rank++) {
		unsigned int each = node->umc_counters / node->umcs;
		u32 msr = zen_uncore_umc.first_msr + rank * each * ZEN_UNCORE_MSRS_PER_COUNTER;
		unsigned int counters = usable_counters(cpu, msr, each);

		if (!counters)
			break;
		/* An EPYC 9754 reports 32 for 12. Rounding down is mainline's reading of that. */
		if (!rank && node->umc_counters % node->umcs)
			pr_notice(
				"node %u reports %u counters for %u UMCs: the layout is unconfirmed\n",
				node->id, node->umc_counters, node->umcs);
		snprintf(name, sizeof(name), "amd_umc_%u", umcs_so_far(ZEN_UNCORE_ANY_NODE));
		err = add_pmu(name, &zen_uncore_umc, msr, counters, node->id);
	}
	return err;
}

static int __init by_node_id(const void *a, const void *b)
{
	const struct found_node *left = a, *right = b;

	return (int)left->node.id - (int)right->node.id;
}

/* For the nodes that are online, whose UMCs are numbered by rising Node ID. */
int __init zen_uncore_add_pmus(enum zen_uncore_scope scope)
{
	unsigned int cpu, count = 0, i;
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

	if (scope == ZEN_UNCORE_ALL_UNITS && boot_cpu_has(X86_FEATURE_PERFCTR_NB))
		err = add_shared_pmu("amd_df", zen_uncore_df(), found->cpu,
				     found->node.df_counters);
	if (scope == ZEN_UNCORE_ALL_UNITS && boot_cpu_has(X86_FEATURE_PERFCTR_LLC) && !err)
		err = add_shared_pmu("amd_l3", zen_uncore_l3(), found->cpu, L3_COUNTERS);
	for (i = 0; i < count && !err; i++)
		err = zen_uncore_add_umcs(found[i].cpu, &found[i].node);

	kvfree(found);
	return err;
}

/*
 * Before 6.6.87, perf_pmu_register() lets perf_event_open() find a PMU that it
 * has only begun to set up. So a PMU refuses events until the call has returned.
 * One that fails is left out: the others may have events by then, and must stay.
 * Returns whether it has added one.
 */
bool zen_uncore_register_pmus(void)
{
	struct zen_uncore_pmu *pmu;
	bool added = false;
	int err;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		if (pmu->offered)
			continue;
		pmu->offered = true;
		err = perf_pmu_register(&pmu->pmu, pmu->name, -1);
		if (err) {
			pr_err("cannot register %s: error %d\n", pmu->name, err);
			continue;
		}
		/* Pairs with the acquire in zen_uncore_event_init(). */
		smp_store_release(&pmu->registered, true);
		pr_info("%u %s counters detected\n", pmu->counters, pmu->name);
		added = true;
	}
	return added;
}

/* No event is left by now, and none can be opened: each holds a reference to the module. */
void zen_uncore_remove_pmus(void)
{
	struct zen_uncore_pmu *pmu, *next;

	/*
	 * Before 6.6.83, perf_pmu_unregister() waits for openers with pmus_lock held,
	 * and an opener of a software event takes that lock. One that queued up during
	 * a call would deadlock with the next, so the pause lets it through.
	 */
	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		if (!pmu->registered)
			continue;
		perf_pmu_unregister(&pmu->pmu);
		msleep(UNREGISTER_PAUSE_MS);
	}

	/*
	 * Those kernels also stop new openers from finding the PMU only after
	 * that wait. Such an opener is about to read pmu->module. It may
	 * be preempted on the way but does not sleep, so Tasks RCU covers it.
	 */
	synchronize_rcu_tasks();

	list_for_each_entry_safe(pmu, next, &zen_uncore_pmus, link) {
		list_del(&pmu->link);
		zen_uncore_free_domains(pmu);
		free_percpu(pmu->domain_of_cpu);
		kfree(pmu);
	}
}
