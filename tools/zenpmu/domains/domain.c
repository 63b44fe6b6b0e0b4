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

	*unit = (struct unit){ .id = id, .socket = socket, .node = NOWHERE };
	return unit;
}

void remove_unit(struct monitor *monitor, enum domain domain, int index)
{
	struct unit *unit = &monitor->units[domain][index];

	if (domain_types[domain]->release)
		domain_types[domain]->release(unit);
	free(unit->sources);
	free(unit->state);
	free(unit->name);
	memmove(unit, unit + 1, (--monitor->unit_counts[domain] - index) * sizeof(*unit));
}

void remove_units(struct monitor *monitor, enum domain domain)
{
	while (monitor->unit_counts[domain])
		remove_unit(monitor, domain, monitor->unit_counts[domain] - 1);
}

void unit_add_source(struct unit *unit, struct source *source)
{
	*append(unit->sources, unit->source_count) = source;
}
