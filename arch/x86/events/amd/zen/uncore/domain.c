// SPDX-License-Identifier: GPL-2.0-only
/* Puts CPUs into domains, and keeps an owner in each. It runs in the CPU's hotplug thread. */
#include <linux/slab.h>

#include "../compat.h"
#include "internal.h"

static struct zen_uncore_domain *find_or_add_domain(struct zen_uncore_pmu *pmu, unsigned int id)
{
	struct zen_uncore_domain *domain;

	list_for_each_entry(domain, &pmu->domains, link) {
		if (domain->id == id)
			return domain;
	}

	domain = kzalloc(sizeof(*domain), GFP_KERNEL);
	if (!domain)
		return NULL;
	domain->id = id;
	domain->owner = -1;
	domain->user = -1;
	domain->shelter = -1;
	zen_uncore_init_timer(domain);
	list_add(&domain->link, &pmu->domains);
	return domain;
}

static void set_owner(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain, int cpu)
{
	if (domain->owner >= 0)
		cpumask_clear_cpu(domain->owner, &pmu->owners);
	if (cpu >= 0)
		cpumask_set_cpu(cpu, &pmu->owners);
	WRITE_ONCE(domain->owner, cpu);
}

static int other_member(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain, int leaving)
{
	int cpu;

	for_each_online_cpu(cpu) {
		if (cpu != leaving && *per_cpu_ptr(pmu->domain_of_cpu, cpu) == domain)
			return cpu;
	}
	return -1;
}

/* Linux 6.6 without the cure moves only one group in a call. A call that finds none is cheap. */
static void move_events(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain, int from,
			int to)
{
	int calls = ZEN_MAY_MIGRATE_ONE_GROUP ? atomic_read(&domain->open_events) : 1;

	if (!pmu->registered)
		return;
	do
		perf_pmu_migrate_context(&pmu->pmu, from, to);
	while (--calls > 0);
}

/*
 * perf ends the events of a CPU that goes offline, as most do in a suspend. Those of a
 * node without CPUs wait on any other, enabled but not running, until the node is back.
 * perf moves all events of a PMU at once, so this takes a PMU with only one domain.
 */
static void shelter_events(struct zen_uncore_pmu *pmu, unsigned int leaving)
{
	unsigned int shelter = cpumask_any_but(cpu_online_mask, leaving);
	struct zen_uncore_domain *domain;

	if (pmu->node == ZEN_UNCORE_ANY_NODE || shelter >= nr_cpu_ids)
		return;
	list_for_each_entry(domain, &pmu->domains, link) {
		if (domain->owner != leaving && domain->shelter != leaving)
			continue;
		domain->shelter = shelter;
		set_owner(pmu, domain, -1);
		move_events(pmu, domain, leaving, shelter);
	}
}

static void hand_over(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain, int cpu)
{
	int heir = other_member(pmu, domain, cpu);

	if (heir < 0)
		shelter_events(pmu, cpu);
	set_owner(pmu, domain, heir);
	if (heir >= 0)
		move_events(pmu, domain, cpu, heir);
}

int zen_uncore_leave_domains(unsigned int cpu)
{
	struct zen_uncore_pmu *pmu;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		struct zen_uncore_domain *domain = *per_cpu_ptr(pmu->domain_of_cpu, cpu);

		if (!domain)
			shelter_events(pmu, cpu);
		else if (domain->owner == cpu)
			hand_over(pmu, domain, cpu);
		/* Only now, since its events count here until they have moved. */
		WRITE_ONCE(*per_cpu_ptr(pmu->domain_of_cpu, cpu), NULL);
	}
	return 0;
}

int zen_uncore_join_domains(unsigned int cpu, unsigned int node)
{
	struct zen_uncore_pmu *pmu;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		struct zen_uncore_domain *domain;

		if (pmu->node != ZEN_UNCORE_ANY_NODE && pmu->node != node)
			continue;

		domain = find_or_add_domain(pmu, pmu->unit->per_l3 ? zen_l3_id(cpu) : node);
		if (!domain) {
			/* The hotplug core does not undo the step that failed. */
			zen_uncore_leave_domains(cpu);
			return -ENOMEM;
		}
		if (domain->owner < 0)
			set_owner(pmu, domain, cpu);
		/* Pairs with the acquire in zen_uncore_event_init(), on any CPU. */
		smp_store_release(per_cpu_ptr(pmu->domain_of_cpu, cpu), domain);

		if (domain->shelter >= 0)
			move_events(pmu, domain, domain->shelter, cpu);
		domain->shelter = -1;
	}
	return 0;
}

void zen_uncore_free_domains(struct zen_uncore_pmu *pmu)
{
	struct zen_uncore_domain *domain, *next;

	list_for_each_entry_safe(domain, next, &pmu->domains, link)
		kfree(domain);
}
