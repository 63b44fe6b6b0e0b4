// SPDX-License-Identifier: GPL-2.0-only
/* A CCX: its L3 cache, and the threads that share it. */
#include "base/util.h"
#include "monitor.h"

static void follow(struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;
	bool *has_site;

	monitor->states[CCX] =
		monitor->states[CCX] ?: new_array(topology->cpu_count, sizeof(*has_site));
	has_site = monitor->states[CCX];
	for (int ccx = monitor->unit_counts[CCX]; ccx < topology->ccx_count; ccx++) {
		struct unit *unit = add_unit(monitor, CCX, ccx, topology->ccxs[ccx].socket);

		unit->node = topology->ccxs[ccx].node;
		add_site(monitor, unit, PMU_L3, ON_CPU(NOWHERE));
	}
	for (int cpu = 0; cpu < topology->cpu_count; cpu++) {
		int ccx = topology->cpus[cpu].ccx;

		if (ccx != NOWHERE && !has_site[cpu])
			has_site[cpu] =
				add_site(monitor, &monitor->units[CCX][ccx], PMU_CORE, ON_CPU(cpu));
	}
}

static bool reads_for(const struct monitor *monitor, const struct unit *unit, int cpu)
{
	return monitor->topology.cpus[cpu].ccx == unit->id;
}

const struct domain_type ccx_domain = {
	"ccx", "CCX Skt", OF_CCXS, .follow = follow, .reads_for = reads_for,
};
