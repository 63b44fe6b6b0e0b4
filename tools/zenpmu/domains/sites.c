// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a group open at every site that can have one. */
#include <stdlib.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "sites.h"

/* For refusals that seldom pass. */
#define POLLS_BETWEEN_RETRIES 10

static bool is_taken(const struct unit *unit, const struct site *site, int cpu)
{
	for (const struct site *other = unit->sites; other < unit->sites + unit->site_count;
	     other++) {
		if (other != site && other->pmu == site->pmu && other->target.cpu == cpu)
			return true;
	}
	return false;
}

/* Any other CPU would be sent to the same counters. */
static int find_owner(const struct monitor *monitor, enum domain domain, const struct unit *unit,
		      const struct site *site, const char *directory)
{
	const struct domain_type *type = domain_types[domain];
	char *owners = sysfs_read(SYSFS_PMUS "/%s/cpumask", directory);
	const char *rest = owners;
	int owner = NOWHERE;

	for (int cpu, last; owner == NOWHERE && next_range(&rest, &cpu, &last);) {
		for (; owner == NOWHERE && cpu <= last && cpu < monitor->topology.cpu_count;
		     cpu++) {
			if ((!type->reads_for || type->reads_for(monitor, unit, cpu)) &&
			    !is_taken(unit, site, cpu))
				owner = cpu;
		}
	}
	free(owners);
	return owner;
}

/* A UMC with only two counters has none to spare. */
static enum holding holding_of(const struct monitor *monitor, const struct set *set,
			       const struct encoding *encoding, struct target target)
{
	if (!monitor_slices(monitor))
		return SHARED;
	if (set->is_steady &&
	    (set->pmu != PMU_UMC || group_finds_counters(encoding, 2 * set->counters, target)))
		return PINNED;
	return SLICED;
}

static void open_group(struct monitor *monitor, enum domain domain, struct unit *unit,
		       struct site *site, int index)
{
	int number = monitor->plan.first_set[site->pmu] + index;
	const struct set *set = &monitor->plan.sets[number];
	struct encoding encoding = monitor->encodings[number];
	struct target target = site->target;

	if (site->pmu != PMU_CORE) {
		const char *name = pmu_kinds[site->pmu].name;
		char *numbered = site->pmu == PMU_UMC ? formatted("%s_%d", name, unit->id) : NULL;

		if (numbered)
			encoding = encode_events(set->events, set->count, numbered);
		target.cpu = find_owner(monitor, domain, unit, site, numbered ?: name);
		site->target = target;
		free(numbered);
	} else if (target.cpu >= 0 && !monitor->topology.cpus[target.cpu].online) {
		target.cpu = NOWHERE;
	}
	group_open(&site->groups[index], &encoding, target,
		   holding_of(monitor, set, &encoding, target),
		   monitor->spare_fds && site->pmu == PMU_CORE);
}

static bool worth_opening(const struct monitor *monitor, const struct group *group)
{
	if (group->count)
		return false;
	if (group->missing == NO_DESCRIPTORS || group->missing == REFUSED)
		return monitor->polls % POLLS_BETWEEN_RETRIES == 0;
	return !group->missing || group->missing == OFFLINE || group->missing == NO_MODULE ||
	       group->missing == NOT_RUNNING;
}

static void open_unit(struct monitor *monitor, enum domain domain, struct unit *unit, bool core)
{
	const struct plan *plan = &monitor->plan;

	for (struct site *site = unit->sites; site < unit->sites + unit->site_count; site++) {
		if ((site->pmu == PMU_CORE) != core)
			continue;
		for (int i = 0; i < sets_on(plan, site->pmu); i++) {
			if (worth_opening(monitor, &site->groups[i]) &&
			    counts_set(domain, &plan->sets[plan->first_set[site->pmu] + i]))
				open_group(monitor, domain, unit, site, i);
		}
	}
	if (core && !unit->since_ns)
		unit->since_ns = now_ns();
}

/* The threads come last: if descriptors run out, it is they that took them. */
void open_sites(struct monitor *monitor)
{
	for (int core = false; core <= true; core++) {
		for (enum domain domain = 0; domain < DOMAINS; domain++) {
			for (int i = 0; i < monitor->unit_counts[domain]; i++)
				open_unit(monitor, domain, &monitor->units[domain][i], core);
		}
	}
}

void for_groups(struct monitor *monitor, int first_set, int step,
		void (*visit)(struct monitor *, struct group *))
{
	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < monitor->unit_counts[domain]; i++) {
			const struct unit *unit = &monitor->units[domain][i];

			for (struct site *site = unit->sites; site < unit->sites + unit->site_count;
			     site++) {
				int sets = sets_on(&monitor->plan, site->pmu);

				for (int set = first_set; set < sets; set += step)
					visit(monitor, &site->groups[set]);
			}
		}
	}
}

int events_of(const struct monitor *monitor, enum domain domain, const struct unit *unit)
{
	int per_site[PMUS] = {}, count = 0;

	for (const struct set *set = monitor->plan.sets;
	     set < monitor->plan.sets + monitor->plan.set_count; set++)
		per_site[set->pmu] += counts_set(domain, set) ? set->count : 0;
	for (int i = 0; i < unit->site_count; i++)
		count += per_site[unit->sites[i].pmu];
	return count;
}
