// SPDX-License-Identifier: GPL-2.0-only
/* A socket: its fabric nodes, its power and its firmware's clocks, besides the totals. */
#include "base/array.h"
#include "base/sysfs.h"
#include "pmu/hsmp.h"
#include "report.h"

static bool reads_for(const struct monitor *monitor, const struct unit *unit, int cpu)
{
	return topology_socket_of(&monitor->topology, cpu) == unit->id;
}

static int by_id(const void *left, const void *right)
{
	return ((const struct unit *)left)->id - ((const struct unit *)right)->id;
}

static bool is_known(const struct monitor *monitor, int socket)
{
	for (int i = 0; i < monitor->unit_counts[SOCKET]; i++) {
		if (monitor->units[SOCKET][i].id == socket)
			return true;
	}
	return false;
}

/* After the site for power, there is one for each fabric node. */
static void add_nodes(struct monitor *monitor)
{
	char *owners = sysfs_read(SYSFS_PMUS "/amd_df/cpumask");

	for (int i = 0; i < monitor->unit_counts[SOCKET]; i++) {
		struct unit *unit = &monitor->units[SOCKET][i];
		const char *rest = owners;
		int nodes = 0;

		for (int cpu, last; next_range(&rest, &cpu, &last);) {
			for (; cpu <= last; cpu++)
				nodes += reads_for(monitor, unit, cpu);
		}
		while (unit->site_count - 1 < (nodes ?: 1))
			add_site(monitor, unit, PMU_DF, ON_CPU(NOWHERE));
	}
	free(owners);
}

/* Hypervisors leave gaps between the ids. */
static void follow(struct monitor *monitor)
{
	for (int ccx = 0; ccx < monitor->topology.ccx_count; ccx++) {
		int socket = monitor->topology.ccxs[ccx].socket;

		if (is_known(monitor, socket))
			continue;
		add_site(monitor, add_unit(monitor, SOCKET, socket, socket), PMU_POWER,
			 ON_CPU(NOWHERE));
		sort_array(monitor->units[SOCKET], monitor->unit_counts[SOCKET], by_id);
	}
	if (sets_on(&monitor->plan, PMU_DF))
		add_nodes(monitor);
}

static void finish(struct report *report, struct monitor *monitor)
{
	for (int i = 0; monitor->plan.pages & BIT(PAGE_SOCKET) && i < report->counts[SOCKET]; i++) {
		struct row *row = &report->rows[SOCKET][i];

		hsmp_read_clocks(row->id, &row->gauges[GAUGE_FCLK_MHZ],
				 &row->gauges[GAUGE_MEMCLK_MHZ]);
	}
}

const struct domain_type socket_domain = {
	"socket",	  "Socket", TOTALS | BIT(LINK), .follow = follow, .reads_for = reads_for,
	.finish = finish,
};
