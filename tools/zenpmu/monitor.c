// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a group open in every domain that can have one. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "monitor.h"
#include "sysfs.h"
#include "util.h"

/* A CPU that goes offline takes its unread counts along, so long periods are read in steps. */
#define POLL_NS NS_PER_S
/* For the standard streams, sysfs, output, and whatever was inherited. */
#define OTHER_FDS 64

static int group_count(const struct monitor *monitor, enum set set)
{
	const struct topology *topology = &monitor->topology;

	if (set == SET_CORE)
		return topology->cpu_count;
	return set >= FIRST_UMC_SET ? topology->umc_count : topology->ccx_count;
}

static void for_all_groups(struct monitor *monitor, void (*visit)(struct group *))
{
	for (enum set set = 0; set < SETS; set++) {
		for (int i = 0; i < group_count(monitor, set); i++)
			visit(&monitor->groups[set][i]);
	}
}

static bool worth_opening(const struct group *group)
{
	return !group->count &&
	       (!group->missing || group->missing == OFFLINE || group->missing == NO_MODULE);
}

/* The driver gives the next numbers to the UMCs of a node that comes online late. */
static bool has_new_umc(const struct topology *topology)
{
	int next = topology->umc_count ? topology->umcs[topology->umc_count - 1].number + 1 : 0;

	return take_first(sysfs_read(SYSFS_PMUS "/amd_umc_%d/type", next)) >= 0;
}

/* @until_now is why the new ones have no figures for the period that is under way. */
static void find_umcs(struct monitor *monitor, enum reason until_now)
{
	struct topology *topology = &monitor->topology;
	int known = topology->umc_count;

	topology_find_umcs(topology);
	for (enum set set = FIRST_UMC_SET; set < SETS; set++) {
		struct group *groups = new_array(topology->umc_count, sizeof(*groups));

		for (int i = 0; i < topology->umc_count; i++)
			groups[i] = i < known ? monitor->groups[set][i]
					      : (struct group){ .missing = until_now };
		free(monitor->groups[set]);
		monitor->groups[set] = groups;
	}
}

static void find_uncore(struct monitor *monitor)
{
	const struct processor *processor = &monitor->processor;
	enum reason l3;

	for (enum set set = SET_L3_LOOKUPS; set <= SET_L3_LATENCY; set++) {
		struct encoding *encoding = &monitor->encodings[set];

		*encoding = events_encode(set, processor->generation, "amd_l3");
		if (encoding->missing == NO_PMU && processor->has_uncore)
			encoding->missing = NO_MODULE;
	}
	l3 = monitor->encodings[SET_L3_LOOKUPS].missing;
	monitor->no_umcs = l3 ?: NO_KERNEL_SUPPORT;
	if (processor->generation && processor->generation < 4)
		monitor->no_umcs = NEEDS_ZEN4;
	if (l3 != NO_MODULE)
		find_umcs(monitor, NO_MODULE);
}

/* Other CPUs of the CCX would be sent to the same counters. */
static int l3_owner(const struct topology *topology, int ccx)
{
	char *owners = sysfs_read(SYSFS_PMUS "/amd_l3/cpumask");
	int cpu = topology->cpu_count - 1;

	while (cpu >= 0 && !(topology->cpus[cpu].ccx == ccx && list_has(owners, cpu)))
		cpu--;
	free(owners);
	return cpu;
}

static void open_umc(struct monitor *monitor, enum set set, int index)
{
	struct encoding encoding;
	char pmu[32];

	snprintf(pmu, sizeof(pmu), "amd_umc_%d", monitor->topology.umcs[index].number);
	encoding = events_encode(set, monitor->processor.generation, pmu);
	group_open(&monitor->groups[set][index], &encoding,
		   take_first(sysfs_read(SYSFS_PMUS "/%s/cpumask", pmu)), false);
}

static void open_group(struct monitor *monitor, enum set set, int index)
{
	const struct encoding *encoding = &monitor->encodings[set];
	const struct topology *topology = &monitor->topology;
	struct group *group = &monitor->groups[set][index];

	if (set >= FIRST_UMC_SET)
		open_umc(monitor, set, index);
	else if (set == SET_CORE)
		group_open(group, encoding, topology->cpus[index].online ? index : NOWHERE,
			   monitor->spare_fds);
	else
		group_open(group, encoding, encoding->missing ? NOWHERE : l3_owner(topology, index),
			   false);
}

/* The threads come last: if descriptors run out, it is they that took them. */
static void open_groups(struct monitor *monitor)
{
	for (int set = SETS - 1; set >= 0; set--) {
		for (int i = 0; i < group_count(monitor, set); i++) {
			if (worth_opening(&monitor->groups[set][i]))
				open_group(monitor, set, i);
		}
	}
}

static void raise_fd_limit(struct monitor *monitor)
{
	rlim_t wanted = OTHER_FDS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &monitor->fd_limit))
		err(EXIT_FAILURE, "getrlimit");
	limit = (struct rlimit){ monitor->fd_limit.rlim_max, monitor->fd_limit.rlim_max };
	if (setrlimit(RLIMIT_NOFILE, &limit))
		limit = monitor->fd_limit;
	for (enum set set = 0; set < SETS; set++)
		wanted += group_count(monitor, set) * GROUP_MAX;
	monitor->spare_fds = limit.rlim_cur < wanted;
}

void monitor_open(struct monitor *monitor)
{
	*monitor = (struct monitor){};
	processor_identify(&monitor->processor);
	topology_init(&monitor->topology);
	/* There can be as many CCXs as CPUs. */
	for (enum set set = 0; set < FIRST_UMC_SET; set++)
		monitor->groups[set] = new_array(monitor->topology.cpu_count, sizeof(struct group));
	monitor->encodings[SET_CORE] =
		events_encode(SET_CORE, monitor->processor.generation, "cpu");
	find_uncore(monitor);
	raise_fd_limit(monitor);
	open_groups(monitor);
	monitor_poll(monitor);
	monitor_start_period(monitor);
	monitor->started_ns = monitor->polled_ns;
}

/* The kernel moves uncore events to another CPU, but their times do not survive the move. */
static void close_orphans(struct monitor *monitor)
{
	for (enum set set = 0; set < SETS; set++) {
		for (int i = 0; i < group_count(monitor, set); i++) {
			struct group *group = &monitor->groups[set][i];

			if (group->count && !monitor->topology.cpus[group->cpu].online)
				group_close(group, OFFLINE);
		}
	}
}

void monitor_poll(struct monitor *monitor)
{
	monitor->polled_ns = now_ns();
	topology_update_cpus(&monitor->topology);
	close_orphans(monitor);
	for_all_groups(monitor, group_read);
	if (monitor->encodings[SET_L3_LOOKUPS].missing == NO_MODULE)
		find_uncore(monitor);
	else if (has_new_umc(&monitor->topology))
		find_umcs(monitor, OFFLINE);
	open_groups(monitor);
}

int64_t monitor_tend(struct monitor *monitor, int64_t deadline_ns)
{
	if (now_ns() - monitor->polled_ns >= POLL_NS)
		monitor_poll(monitor);
	return MAX(MIN(deadline_ns, monitor->polled_ns + POLL_NS) - now_ns(), 0);
}

void monitor_start_period(struct monitor *monitor)
{
	for_all_groups(monitor, group_start_period);
	monitor->period_started_ns = monitor->polled_ns;
}
