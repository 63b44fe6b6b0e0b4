// SPDX-License-Identifier: GPL-2.0-only
/* The CPUs that the user has chosen: each alone, and all together. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "monitor.h"

static void add_cpus(struct monitor *monitor)
{
	const char *rest = monitor->options.cpus;

	for (int first, last; next_range(&rest, &first, &last);) {
		if (last >= monitor->topology.cpu_count)
			errx(EXIT_USAGE, "there is no CPU %d; the last is %d", last,
			     monitor->topology.cpu_count - 1);
	}
	for (int cpu = 0; cpu < monitor->topology.cpu_count; cpu++) {
		if (list_has(monitor->options.cpus, cpu))
			unit_add_source(add_unit(monitor, CPU, cpu, NOWHERE),
					counting_cpu(&monitor->counting, cpu));
	}
	add_unit(monitor, CPUS, NOWHERE, NOWHERE)->name = xstrdup(monitor->options.cpus);
}

static void follow(struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;

	if (!monitor->unit_counts[CPUS])
		add_cpus(monitor);
	for (int i = 0; i < monitor->unit_counts[CPU]; i++) {
		struct unit *unit = &monitor->units[CPU][i];

		unit->socket = topology_socket_of(topology, unit->id);
		if (unit->socket != NOWHERE)
			unit->node = topology->ccxs[topology->cpus[unit->id].ccx].node;
	}
}

const struct domain_type cpu_domain = {
	.name = "cpu",
	.heading = "CPU Skt",
	.feeds = BIT(CPU) | BIT(CPUS),
	.follow = follow,
};

const struct domain_type cpus_domain = { .name = "cpus", .heading = "", .feeds = BIT(CPUS) };
