// SPDX-License-Identifier: GPL-2.0-only
/* A CCX: its L3 cache, and the threads that share it. */
#include "base/util.h"
#include "monitor.h"

static void follow(struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;
	bool *is_added;

	monitor->states[CCX] =
		monitor->states[CCX] ?: new_array(topology->cpu_count, sizeof(*is_added));
	is_added = monitor->states[CCX];
	for (int ccx = monitor->unit_counts[CCX]; ccx < topology->ccx_count; ccx++) {
		struct uncore_place place = { .socket = NOWHERE, .ccx = ccx, .number = NOWHERE };
		struct unit *unit = add_unit(monitor, CCX, ccx, topology->ccxs[ccx].socket);

		unit->node = topology->ccxs[ccx].node;
		unit_add_source(unit, counting_add_uncore(&monitor->counting, PMU_L3, place));
	}
	for (int cpu = 0; monitor->plan.core_domains & OF_CCXS && cpu < topology->cpu_count;
	     cpu++) {
		int ccx = topology->cpus[cpu].ccx;

		if (ccx == NOWHERE || is_added[cpu])
			continue;
		unit_add_source(&monitor->units[CCX][ccx], counting_cpu(&monitor->counting, cpu));
		is_added[cpu] = true;
	}
}

const struct domain_type ccx_domain = {
	.name = "ccx",
	.heading = "CCX Skt",
	.feeds = OF_CCXS,
	.follow = follow,
};
