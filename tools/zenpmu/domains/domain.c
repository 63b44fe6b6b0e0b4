// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/array.h"
#include "monitor.h"

const struct domain_type *const domain_types[DOMAINS] = {
	[CCX] = &ccx_domain,	     [UMC] = &umc_domain,	  [SOCKET] = &socket_domain,
	[MACHINE] = &machine_domain, [LINK] = &link_domain,	  [CPU] = &cpu_domain,
	[CPUS] = &cpus_domain,	     [PROCESS] = &process_domain, [CGROUP] = &cgroup_domain,
	[RESCTRL] = &resctrl_domain,
};

struct unit *add_unit(struct monitor *monitor, enum domain domain, int id, int socket)
{
	struct unit *unit = append(monitor->units[domain], monitor->unit_counts[domain]);

	*unit = (struct unit){ id, socket, .node = NOWHERE, .is_wanted = true };
	return unit;
}

void remove_unit(struct monitor *monitor, enum domain domain, int index)
{
	struct unit *unit = &monitor->units[domain][index];

	remove_sites(monitor, unit);
	if (domain_types[domain]->release)
		domain_types[domain]->release(unit);
	free(unit->state);
	free(unit->name);
	memmove(unit, unit + 1, (--monitor->unit_counts[domain] - index) * sizeof(*unit));
}

struct site *add_site(const struct monitor *monitor, struct unit *unit, enum pmu pmu,
		      struct target target)
{
	struct site *site = append(unit->sites, unit->site_count);

	*site = (struct site){ pmu, target,
			       new_array(sets_on(&monitor->plan, pmu), sizeof(struct group)) };
	return site;
}

void remove_sites(const struct monitor *monitor, struct unit *unit)
{
	for (struct site *site = unit->sites; site < unit->sites + unit->site_count; site++) {
		for (int i = 0; i < sets_on(&monitor->plan, site->pmu); i++)
			group_close(&site->groups[i], GONE);
		free(site->groups);
	}
	free(unit->sites);
	unit->sites = NULL;
	unit->site_count = 0;
}

void renew_units(struct monitor *monitor, enum domain domain, void (*want)(struct monitor *))
{
	for (int i = 0; i < monitor->unit_counts[domain]; i++)
		monitor->units[domain][i].is_wanted = false;
	want(monitor);
	for (int i = monitor->unit_counts[domain] - 1; i >= 0; i--) {
		if (!monitor->units[domain][i].is_wanted)
			remove_unit(monitor, domain, i);
	}
}
