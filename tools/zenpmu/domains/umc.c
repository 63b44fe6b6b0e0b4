// SPDX-License-Identifier: GPL-2.0-only
/* A memory controller. It belongs to a fabric node, which need not be a NUMA node. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "pmu/umc-clock.h"
#include "report.h"

#define PREFIX "amd_umc_"
#define FIRST_GENERATION 4

struct search {
	bool has_looked, driver_was_missing;
	/* For each CPU, whether it owned a fabric node's counters when UMCs were last found. */
	bool owns_node[];
};

/* From Zen 4 on, only its CPU is set. */
static struct channel *channel_of(const struct unit *umc)
{
	return umc->state;
}

int umc_owner(const struct unit *umc)
{
	return channel_of(umc)->cpu;
}

enum reason why_no_umcs(const struct monitor *monitor)
{
	int generation = monitor->processor.generation;

	if (generation && generation < FIRST_GENERATION)
		return NEEDS_ZEN4;
	return monitor->counting.no_uncore ?: NO_KERNEL_SUPPORT;
}

static int next_number(const struct monitor *monitor)
{
	int count = monitor->unit_counts[UMC];

	return count ? monitor->units[UMC][count - 1].id + 1 : 0;
}

static int is_umc(const struct dirent *entry)
{
	return !strncmp(entry->d_name, PREFIX, strlen(PREFIX));
}

static void add_umc(struct monitor *monitor, int number, enum reason until_now)
{
	struct unit *umc = add_unit(monitor, UMC, number, NOWHERE);
	struct uncore_place place = { .socket = NOWHERE, .ccx = NOWHERE, .number = number };
	struct source *source = counting_add_uncore(&monitor->counting, PMU_UMC, place);

	unit_add_source(umc, source);
	umc->state = new_array(1, sizeof(struct channel));
	for (int i = 0; i < sets_on(&monitor->plan, PMU_UMC); i++)
		source->meters[i].group.missing = until_now;
}

static void find_umcs(struct monitor *monitor, struct search *search)
{
	struct dirent **entries = NULL;
	int count = scandir(SYSFS_PMUS, &entries, is_umc, versionsort);
	char *owners = sysfs_read(SYSFS_PMUS "/amd_df/cpumask");

	for (int i = 0; i < count; i++) {
		int number = atoi(entries[i]->d_name + strlen(PREFIX));

		if (number >= next_number(monitor))
			add_umc(monitor, number, search->driver_was_missing ? NO_MODULE : OFFLINE);
		free(entries[i]);
	}
	for (int cpu = 0; cpu < monitor->topology.cpu_count; cpu++)
		search->owns_node[cpu] = list_has(owners, cpu);
	search->has_looked = true;
	free(entries);
	free(owners);
}

static void add_channels(struct monitor *monitor)
{
	int count;
	struct channel *channels = find_channels(&count);

	for (int i = 0; i < count; i++) {
		struct unit *umc = add_unit(
			monitor, UMC, i, topology_socket_of(&monitor->topology, channels[i].cpu));

		umc->state = new_array(1, sizeof(*channels));
		*channel_of(umc) = channels[i];
	}
	free(channels);
}

static void follow(struct monitor *monitor)
{
	struct search *search;

	if (why_no_umcs(monitor) == NEEDS_ZEN4) {
		if (!monitor->unit_counts[UMC])
			add_channels(monitor);
		return;
	}
	monitor->states[UMC] =
		monitor->states[UMC] ?: new_array(1, sizeof(*search) + monitor->topology.cpu_count);
	search = monitor->states[UMC];
	/* The driver gives the next numbers to the UMCs of a node that comes online late. */
	if (monitor->counting.no_uncore != NO_MODULE &&
	    (!search->has_looked ||
	     take_first(sysfs_read(SYSFS_PMUS "/" PREFIX "%d/type", next_number(monitor))) >= 0))
		find_umcs(monitor, search);
	search->driver_was_missing = monitor->counting.no_uncore == NO_MODULE;

	/* A UMC whose CPUs are all offline does not say where it is. */
	for (int i = 0; i < monitor->unit_counts[UMC]; i++) {
		struct unit *umc = &monitor->units[UMC][i];

		if (umc->socket != NOWHERE)
			continue;
		channel_of(umc)->cpu =
			take_first(sysfs_read(SYSFS_PMUS "/" PREFIX "%d/cpumask", umc->id));
		umc->socket = topology_socket_of(&monitor->topology, umc_owner(umc));
	}
}

/* Each fabric node has one owner of the Data Fabric's counters, and its UMCs have one too. */
static bool lacks_umcs(const struct monitor *monitor, int socket)
{
	const struct search *search = monitor->states[UMC];
	int nodes = 0, with_umcs = 0, last_owner = NOWHERE;

	for (int cpu = 0; cpu < monitor->topology.cpu_count; cpu++)
		nodes += search->owns_node[cpu] &&
			 topology_socket_of(&monitor->topology, cpu) == socket;
	for (int i = 0; i < monitor->unit_counts[UMC]; i++) {
		const struct unit *umc = &monitor->units[UMC][i];

		with_umcs += umc->socket == socket && umc_owner(umc) != last_owner;
		last_owner = umc_owner(umc);
	}
	return with_umcs < (nodes ?: 1);
}

static void fill(struct row *row, const struct monitor *monitor, const struct unit *unit)
{
	if (why_no_umcs(monitor) == NEEDS_ZEN4)
		read_channel(channel_of(unit), &row->gauges[GAUGE_CONFIGURED_MHZ],
			     &row->gauges[GAUGE_ACTIVE_MHZ]);
}

static void finish(struct report *report, const struct monitor *monitor)
{
	enum reason why = monitor->unit_counts[UMC] ? NO_UMC : why_no_umcs(monitor);

	for (int i = 0; why_no_umcs(monitor) != NEEDS_ZEN4 && i < report->counts[SOCKET]; i++) {
		if (lacks_umcs(monitor, report->rows[SOCKET][i].id))
			mark_lacking(report->plan, report->rows[SOCKET][i].tallies, PMU_UMC, why);
	}
}

const struct domain_type umc_domain = {
	.name = "umc",
	.heading = "UMC Skt",
	.feeds = OF_UMCS,
	.follow = follow,
	.fill = fill,
	.finish = finish,
};
