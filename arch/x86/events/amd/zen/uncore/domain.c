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

static int any_member(struct zen_uncore_pmu *pmu, struct zen_uncore_domain *domain)
{
	int cpu;

	for_each_online_cpu(cpu) {
		if (*per_cpu_ptr(pmu->domain_of_cpu, cpu) == domain)
			return cpu;
	}
	return -1;
}

/* The last CPU out has nowhere to move its events to; perf ends them a moment later. */
int zen_uncore_leave_domains(unsigned int cpu)
{
	struct zen_uncore_pmu *pmu;

	list_for_each_entry(pmu, &zen_uncore_pmus, link) {
		struct zen_uncore_domain *domain = *per_cpu_ptr(pmu->domain_of_cpu, cpu);

		WRITE_ONCE(*per_cpu_ptr(pmu->domain_of_cpu, cpu), NULL);
		if (!domain || domain->owner != cpu)
			continue;

		set_owner(pmu, domain, any_member(pmu, domain));
		if (domain->owner >= 0 && pmu->registered)
			perf_pmu_migrate_context(&pmu->pmu, cpu, domain->owner);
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
	}
	return 0;
}

void zen_uncore_free_domains(struct zen_uncore_pmu *pmu)
{
	struct zen_uncore_domain *domain, *next;

	list_for_each_entry_safe(domain, next, &pmu->domains, link)
		kfree(domain);
}
