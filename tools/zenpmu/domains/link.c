// SPDX-License-Identifier: GPL-2.0-only
/* One end of an xGMI link between the sockets. Its socket counts it, as one port of many. */
#include <sys/param.h>

#include "report.h"

static int links_per_socket(const struct plan *plan)
{
	int count = 0;

	for (const struct item *item = plan->items; item < plan->items + plan->item_count; item++) {
		for (int i = 0; item->domains & BIT(LINK) && i < item->formula.count; i++)
			count = MAX(count, item->formula.steps[i].port + 1);
	}
	return count;
}

static void follow(struct monitor *monitor)
{
	int links = links_per_socket(&monitor->plan);

	if (monitor->unit_counts[LINK] == links * monitor->unit_counts[SOCKET])
		return;
	remove_units(monitor, LINK);
	for (int i = 0; i < links * monitor->unit_counts[SOCKET]; i++)
		add_unit(monitor, LINK, i % links, monitor->units[SOCKET][i / links].id);
}

static void finish(struct report *report, const struct monitor *monitor)
{
	for (int i = 0; i < monitor->unit_counts[LINK]; i++) {
		struct row *row = &report->rows[LINK][i];

		row->tallies = socket_row(report, row->socket)->tallies;
		row->port = row->id;
	}
}

const struct domain_type link_domain = {
	.name = "link",
	.heading = "Lnk Skt",
	.feeds = BIT(LINK),
	.follow = follow,
	.finish = finish,
};
