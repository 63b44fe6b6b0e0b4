// SPDX-License-Identifier: GPL-2.0-only
/* top's views that have no figures: the topology and the help. */
#include <stdlib.h>
#include <sys/param.h>

#include "texts.h"

static const char keys[] =
	"A view's key       show it; again, its next table. Tab shows the next view\n"
	"Enter, Esc         go from a CCX to its workloads, and to their parts; go back\n"
	"/                  search the workloads by name, id or path\n"
	"Left, Right        choose the figure for bars, history and sorting\n"
	"Up, Down, PgUp, PgDn, Home, End    move and scroll\n"
	"e                  show the errors of the estimates in their place\n"
	"g                  grid: that figure alone, for many domains at once\n"
	"s                  sort by it, highest first\n"
	"+ -                double or halve the interval\n"
	"Space              pause\n"
	"? h q              this help; quit\n"
	"! >                mark what stands out, and a bottleneck\n\n";

static void draw_umcs(WINDOW *body, const struct unit *umcs, int count, int socket)
{
	for (int first = 0, last; first < count; first = last + 1) {
		for (last = first; last + 1 < count; last++) {
			if (umc_owner(&umcs[last + 1]) != umc_owner(&umcs[first]))
				break;
		}
		if (umcs[first].socket != socket)
			continue;
		wprintw(body, "  UMC %d", umcs[first].id);
		if (last > first)
			wprintw(body, "-%d", umcs[last].id);
		wprintw(body, ", on the die of CPU %d\n", umc_owner(&umcs[first]));
	}
}

static void draw_node(WINDOW *body, const struct topology *topology, struct ccx place)
{
	bool named = false;

	for (int ccx = 0; ccx < topology->ccx_count; ccx++) {
		char *cpus;

		if (topology->ccxs[ccx].socket != place.socket ||
		    topology->ccxs[ccx].node != place.node)
			continue;
		if (!named)
			wprintw(body, "  NUMA node %d\n", place.node);
		named = true;
		cpus = topology_cpu_list(topology, ccx);
		wprintw(body, "    CCX %-3d CPUs %s\n", ccx, *cpus ? cpus : "offline");
		free(cpus);
	}
}

void draw_topology(WINDOW *body, const struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;
	int last_node = 0;

	for (int ccx = 0; ccx < topology->ccx_count; ccx++)
		last_node = MAX(last_node, topology->ccxs[ccx].node);
	for (int i = 0; i < monitor->unit_counts[SOCKET]; i++) {
		int socket = monitor->units[SOCKET][i].id;

		wattr_on(body, A_BOLD, NULL);
		wprintw(body, "Socket %d\n", socket);
		wattr_off(body, A_BOLD, NULL);
		draw_umcs(body, monitor->units[UMC], monitor->unit_counts[UMC], socket);
		for (int node = 0; node <= last_node; node++)
			draw_node(body, topology, (struct ccx){ socket, node });
	}
	if (!monitor->unit_counts[UMC])
		wprintw(body, "No UMCs: %s\n", reasons[why_no_umcs(monitor)].sentence);
}

void draw_help(WINDOW *body, const struct plan *plan)
{
	waddstr(body, keys);
	for (int i = 0; i < plan->item_count; i++) {
		const struct figure *figure = &plan->items[i].figure;

		if (figure->view != VIEW_METRICS)
			wprintw(body, "%-8s %-8s %s\n", figure->heading, figure->unit,
				figure->help);
	}
}
