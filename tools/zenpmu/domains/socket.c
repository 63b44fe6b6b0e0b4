// SPDX-License-Identifier: GPL-2.0-only
/* A socket: its fabric nodes, its power and its firmware's figures, besides the totals. */
#include "base/array.h"
#include "base/sysfs.h"
#include "pmu/hsmp.h"
#include "report.h"

static void add_source(struct monitor *monitor, struct unit *unit, enum pmu pmu)
{
	struct uncore_place place = { .socket = unit->id, .ccx = NOWHERE, .number = NOWHERE };

	unit_add_source(unit, counting_add_uncore(&monitor->counting, pmu, place));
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

/* After the source for power, there is one for each fabric node. */
static void add_nodes(struct monitor *monitor)
{
	char *owners = sysfs_read(SYSFS_PMUS "/amd_df/cpumask");

	for (int i = 0; i < monitor->unit_counts[SOCKET]; i++) {
		struct unit *unit = &monitor->units[SOCKET][i];
		const char *rest = owners;
		int nodes = 0;

		for (int cpu, last; next_range(&rest, &cpu, &last);) {
			for (; cpu <= last; cpu++)
				nodes += topology_socket_of(&monitor->topology, cpu) == unit->id;
		}
		while (unit->source_count - 1 < (nodes ?: 1))
			add_source(monitor, unit, PMU_DF);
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
		add_source(monitor, add_unit(monitor, SOCKET, socket, socket), PMU_POWER);
		sort_array(monitor->units[SOCKET], monitor->unit_counts[SOCKET], by_id);
	}
	if (sets_on(&monitor->plan, PMU_DF))
		add_nodes(monitor);
}

static void fill(struct row *row, const struct monitor *monitor, const struct unit *unit)
{
	struct hsmp_figures firmware;

	if (!(monitor->plan.views & BIT(VIEW_SOCKET)))
		return;
	firmware = hsmp_read(unit->id);
	row->gauges[GAUGE_FCLK_MHZ] = firmware.fclk_mhz;
	row->gauges[GAUGE_MEMCLK_MHZ] = firmware.memclk_mhz;
	row->gauges[GAUGE_MEMORY_GB_PER_S] = firmware.memory_gb_per_s;
	row->gauges[GAUGE_PEAK_GB_PER_S] = firmware.peak_gb_per_s;
}

const struct domain_type socket_domain = {
	.name = "socket",
	.heading = "Socket",
	.feeds = TOTALS | BIT(LINK),
	.follow = follow,
	.fill = fill,
};
