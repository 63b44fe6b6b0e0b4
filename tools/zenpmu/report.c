// SPDX-License-Identifier: GPL-2.0-only
/* Adds the groups' counts up by domain. */
#include <stdlib.h>

#include "hsmp.h"
#include "report.h"
#include "util.h"

/* A sum that lacks a part would look like a low reading, so it is missing as a whole. */
static void add(struct tally *sum, const struct tally *part)
{
	for (int i = 0; i < GROUP_MAX; i++)
		sum->per_s[i] += part->per_s[i];
	sum->groups += part->groups;
	sum->missing = sum->missing ?: part->missing;
	sum->scaled |= part->scaled;
}

static struct tally tally_of(const struct group *group, enum set set, double period_s)
{
	const struct reading *gained = &group->gained;
	struct tally tally = { .groups = 1, .scaled = gained->running_ns < gained->enabled_ns };
	double share = 1;

	if (!gained->enabled_ns) {
		enum reason why = group->missing ?: group->was_missing ?: OFFLINE;
		/* Offline threads and CCXs do no work, but others may still use their memory. */
		bool at_rest = set == SET_CORE || (set < FIRST_UMC_SET && !group->count);

		return (struct tally){ .missing = why == OFFLINE && at_rest ? PRESENT : why };
	}
	if (!gained->running_ns)
		return (struct tally){ .missing = NOT_RUNNING };
	if (group->interrupted && set != SET_CORE)
		tally.scaled = true;
	else if (group->interrupted)
		share = gained->enabled_ns / (period_s * NS_PER_S);
	for (int i = 0; i < GROUP_MAX; i++)
		tally.per_s[i] = share * gained->values[i] * NS_PER_S / gained->running_ns;
	return tally;
}

static void count_group(struct report *report, struct row *row, const struct monitor *monitor,
			enum set set, int index)
{
	struct tally tally = tally_of(&monitor->groups[set][index], set, report->period_s);

	add(&row->tallies[set], &tally);
	add(&report->rows[MACHINE]->tallies[set], &tally);
	if (row->socket >= 0 && row->socket < report->counts[SOCKET])
		add(&report->rows[SOCKET][row->socket].tallies[set], &tally);
}

static void make_rows(struct report *report, enum domain domain, int count)
{
	free(report->rows[domain]);
	report->rows[domain] = new_array(count, sizeof(struct row));
	report->counts[domain] = count;
	for (int i = 0; i < count; i++) {
		struct row *row = &report->rows[domain][i];

		row->id = domain == MACHINE ? NOWHERE : i;
		row->socket = domain == SOCKET ? i : NOWHERE;
		row->node = NOWHERE;
	}
}

static void count_ccxs(struct report *report, const struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;

	make_rows(report, CCX, topology->ccx_count);
	for (int ccx = 0; ccx < topology->ccx_count; ccx++) {
		struct row *row = &report->rows[CCX][ccx];

		row->socket = topology->ccxs[ccx].socket;
		row->node = topology->ccxs[ccx].node;
		count_group(report, row, monitor, SET_L3_LOOKUPS, ccx);
		count_group(report, row, monitor, SET_L3_LATENCY, ccx);
	}
	for (int cpu = 0; cpu < topology->cpu_count; cpu++) {
		int ccx = topology->cpus[cpu].ccx;

		if (ccx != NOWHERE)
			count_group(report, &report->rows[CCX][ccx], monitor, SET_CORE, cpu);
	}
}

static void count_umcs(struct report *report, const struct monitor *monitor)
{
	const struct topology *topology = &monitor->topology;
	struct tally none = { .missing = topology->umc_count ? NO_UMC : monitor->no_umcs };

	make_rows(report, UMC, topology->umc_count);
	for (int umc = 0; umc < topology->umc_count; umc++) {
		struct row *row = &report->rows[UMC][umc];

		row->id = topology->umcs[umc].number;
		row->socket = topology->umcs[umc].socket;
		for (enum set set = FIRST_UMC_SET; set < SETS; set++)
			count_group(report, row, monitor, set, umc);
	}
	for (int socket = 0; socket < topology->socket_count; socket++) {
		if (!topology_has_socket(topology, socket) ||
		    !topology_lacks_umcs(topology, socket))
			continue;
		for (enum set set = FIRST_UMC_SET; set < SETS; set++) {
			add(&report->rows[MACHINE]->tallies[set], &none);
			add(&report->rows[SOCKET][socket].tallies[set], &none);
		}
	}
}

/* Hypervisors leave gaps between the ids. */
static void drop_absent_sockets(struct report *report, const struct topology *topology)
{
	report->counts[SOCKET] = 0;
	for (int socket = 0; socket < topology->socket_count; socket++) {
		if (topology_has_socket(topology, socket))
			report->rows[SOCKET][report->counts[SOCKET]++] =
				report->rows[SOCKET][socket];
	}
}

void report_take(struct report *report, struct monitor *monitor)
{
	double p0_mhz = processor_p0_mhz(&monitor->processor);

	monitor_poll(monitor);
	report->generation = monitor->processor.generation;
	report->time_s = (double)(monitor->polled_ns - monitor->started_ns) / NS_PER_S;
	report->period_s = (double)(monitor->polled_ns - monitor->period_started_ns) / NS_PER_S;
	make_rows(report, MACHINE, 1);
	make_rows(report, SOCKET, monitor->topology.socket_count);
	count_ccxs(report, monitor);
	count_umcs(report, monitor);
	drop_absent_sockets(report, &monitor->topology);
	monitor_start_period(monitor);

	for (enum domain domain = 0; domain < DOMAINS; domain++) {
		for (int i = 0; i < report->counts[domain]; i++) {
			struct row *row = &report->rows[domain][i];

			figures_compute(row->values, row->tallies, report->generation, p0_mhz);
			if (domain == SOCKET)
				hsmp_read_clocks(row->id, &row->values[HSMP_FCLK],
						 &row->values[HSMP_MEMCLK]);
		}
	}
}
