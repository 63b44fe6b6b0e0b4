// SPDX-License-Identifier: GPL-2.0-only
/* Sockets, NUMA nodes and CCXs, from sysfs. */
#include <dirent.h>
#include <err.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sysfs.h"
#include "base/util.h"
#include "topology.h"

#define L3_SHARERS "cache/index3/shared_cpu_list"
#define SOCKET_SHARERS "topology/core_siblings_list"

static int socket_of(int cpu)
{
	return take_first(sysfs_read(SYSFS_CPUS "/cpu%d/topology/physical_package_id", cpu));
}

/* A kernel without NUMA has no list, and one node. */
static int node_of(int cpu)
{
	int node = take_last(sysfs_read(SYSFS_NODES "/online"));

	for (; node > 0; node--) {
		char *cpus = sysfs_read(SYSFS_NODES "/node%d/cpulist", node);
		bool found = list_has(cpus, cpu);

		free(cpus);
		if (found)
			return node;
	}
	return 0;
}

/* A CPU that is still coming up lacks its files, and is placed by a later call. */
static void place(struct topology *topology, int cpu)
{
	char *sharers = sysfs_read(SYSFS_CPUS "/cpu%d/%s", cpu, topology->ccx_file);
	int socket = socket_of(cpu), ccx = NOWHERE;

	if (socket < 0 || !list_has(sharers, cpu))
		goto out;
	for (int other = 0; other < topology->cpu_count && ccx == NOWHERE; other++) {
		if (list_has(sharers, other))
			ccx = topology->cpus[other].ccx;
	}
	if (ccx == NOWHERE) {
		ccx = topology->ccx_count++;
		topology->ccxs[ccx] = (struct ccx){ socket, node_of(cpu) };
	}
	for (int other = 0; other < topology->cpu_count; other++) {
		if (list_has(sharers, other))
			topology->cpus[other].ccx = ccx;
	}
out:
	free(sharers);
}

int topology_socket_of(const struct topology *topology, int cpu)
{
	if (cpu < 0 || cpu >= topology->cpu_count || topology->cpus[cpu].ccx == NOWHERE)
		return NOWHERE;
	return topology->ccxs[topology->cpus[cpu].ccx].socket;
}

static int is_cpu(const struct dirent *entry)
{
	return !fnmatch("cpu[0-9]*", entry->d_name, 0);
}

/* A node's list has only its online CPUs, but its directory links to all. */
static bool is_unseen(const struct topology *topology, int node)
{
	char *directory = formatted(SYSFS_NODES "/node%d", node);
	struct dirent **cpus = NULL;
	int count = scandir(directory, &cpus, is_cpu, NULL), seen = 0;

	for (int i = 0; i < count; i++) {
		seen += topology_socket_of(topology, atoi(cpus[i]->d_name + strlen("cpu"))) >= 0;
		free(cpus[i]);
	}
	free(cpus);
	free(directory);
	return count > 0 && !seen;
}

static bool finds_unseen_node(const struct topology *topology)
{
	for (int node = take_last(sysfs_read(SYSFS_NODES "/online")); node >= 0; node--) {
		if (is_unseen(topology, node))
			return true;
	}
	return false;
}

void topology_update_cpus(struct topology *topology)
{
	char *online = sysfs_read(SYSFS_CPUS "/online");
	int ccxs = topology->ccx_count, unplaced = 0;

	if (!online)
		return;
	for (int cpu = 0; cpu < topology->cpu_count; cpu++) {
		topology->cpus[cpu].online = list_has(online, cpu);
		if (topology->cpus[cpu].online && topology->cpus[cpu].ccx == NOWHERE)
			place(topology, cpu);
		unplaced += topology->cpus[cpu].ccx == NOWHERE;
	}
	if (topology->ccx_count > ccxs)
		topology->has_unseen_node = unplaced && finds_unseen_node(topology);
	free(online);
}

void topology_init(struct topology *topology)
{
	int count = take_last(sysfs_read(SYSFS_CPUS "/possible")) + 1;
	int first = take_first(sysfs_read(SYSFS_CPUS "/online"));
	bool has_l3 = take_first(sysfs_read(SYSFS_CPUS "/cpu%d/" L3_SHARERS, first)) >= 0;

	if (count < 1)
		errx(EXIT_FAILURE, "cannot read " SYSFS_CPUS "/possible; is sysfs mounted?");
	*topology = (struct topology){
		.cpus = new_array(count, sizeof(struct cpu)),
		.ccxs = new_array(count, sizeof(struct ccx)),
		.cpu_count = count,
		/* Some hypervisors show no L3. */
		.ccx_file = has_l3 ? L3_SHARERS : SOCKET_SHARERS,
	};
	for (int cpu = 0; cpu < count; cpu++)
		topology->cpus[cpu].ccx = NOWHERE;
	topology_update_cpus(topology);
}

static bool runs_in(const struct topology *topology, int cpu, int ccx)
{
	return cpu < topology->cpu_count && topology->cpus[cpu].online &&
	       topology->cpus[cpu].ccx == ccx;
}

char *topology_cpu_list(const struct topology *topology, int ccx)
{
	const char *separator = "";
	char *text;
	size_t size;
	FILE *list = check_allocation(open_memstream(&text, &size));

	for (int cpu = 0; cpu < topology->cpu_count; cpu++) {
		if (!runs_in(topology, cpu, ccx))
			continue;
		fprintf(list, "%s%d", separator, cpu);
		separator = ",";
		if (!runs_in(topology, cpu + 1, ccx))
			continue;
		while (runs_in(topology, cpu + 1, ccx))
			cpu++;
		fprintf(list, "-%d", cpu);
	}
	fclose(list);
	return check_allocation(text);
}
