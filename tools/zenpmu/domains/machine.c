// SPDX-License-Identifier: GPL-2.0-only
/* The whole machine, which has only totals. */
#include "report.h"

static void follow(struct monitor *monitor)
{
	if (!monitor->unit_counts[MACHINE])
		add_unit(monitor, MACHINE, NOWHERE, NOWHERE);
}

/* Other CPUs may use the memory of a node whose own CPUs have never been online. */
static void finish(struct report *report, const struct monitor *monitor)
{
	for (enum pmu pmu = PMU_UMC; monitor->topology.has_unseen_node && pmu < PMUS; pmu++)
		mark_lacking(report->plan, report->rows[MACHINE]->tallies, pmu, OFFLINE);
}

const struct domain_type machine_domain = {
	.name = "machine",
	.heading = "",
	.feeds = BIT(MACHINE),
	.follow = follow,
	.finish = finish,
};
