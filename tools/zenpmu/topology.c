// SPDX-License-Identifier: GPL-2.0-only
/* Sockets, NUMA nodes, CCXs and memory controllers, from sysfs. */
#include <dirent.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sysfs.h"
#include "topology.h"
#include "util.h"

#define UMC_PREFIX "amd_umc_"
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
	if (socket >= topology->socket_count)
		topology->socket_count = socket + 1;
out:
	free(sharers);
}

/* A UMC whose CPUs are all offline does not say where it is. */
static void place_umc(struct umc *umc)
{
	umc->owner = take_first(sysfs_read(SYSFS_PMUS "/" UMC_PREFIX "%d/cpumask", umc->number));
	umc->socket = socket_of(umc->owner);
}

void topology_update_cpus(struct topology *topology)
{
	char *online = sysfs_read(SYSFS_CPUS "/online");

	if (!online)
		return;
	for (int cpu = 0; cpu < topology->cpu_count; cpu++) {
		topology->cpus[cpu].online = list_has(online, cpu);
		if (topology->cpus[cpu].online && topology->cpus[cpu].ccx == NOWHERE)
			place(topology, cpu);
	}
	for (int i = 0; i < topology->umc_count; i++) {
		if (topology->umcs[i].socket == NOWHERE)
			place_umc(&topology->umcs[i]);
	}
	free(online);
}

static int is_umc(const struct dirent *entry)
{
	return !strncmp(entry->d_name, UMC_PREFIX, strlen(UMC_PREFIX));
}

void topology_find_umcs(struct topology *topology)
{
	struct dirent **entries;
	int count = scandir(SYSFS_PMUS, &entries, is_umc, versionsort);

	if (count < 0)
		return;
	free(topology->node_owners);
	topology->node_owners = sysfs_read(SYSFS_PMUS "/amd_df/cpumask");
	free(topology->umcs);
	topology->umcs = new_array(count, sizeof(*topology->umcs));
	topology->umc_count = count;
	for (int i = 0; i < count; i++) {
		topology->umcs[i].number = atoi(entries[i]->d_name + strlen(UMC_PREFIX));
		place_umc(&topology->umcs[i]);
		free(entries[i]);
	}
	free(entries);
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

bool topology_has_socket(const struct topology *topology, int socket)
{
	for (int ccx = 0; ccx < topology->ccx_count; ccx++) {
		if (topology->ccxs[ccx].socket == socket)
			return true;
	}
	return false;
}

static bool is_in_socket(const struct topology *topology, int cpu, int socket)
{
	return topology->cpus[cpu].ccx != NOWHERE &&
	       topology->ccxs[topology->cpus[cpu].ccx].socket == socket;
}

/* Each fabric node has one owner of the Data Fabric's counters, and its UMCs have one too. */
bool topology_lacks_umcs(const struct topology *topology, int socket)
{
	int nodes = 0, with_umcs = 0, last_owner = NOWHERE;

	for (int cpu = 0; cpu < topology->cpu_count; cpu++)
		nodes +=
			is_in_socket(topology, cpu, socket) && list_has(topology->node_owners, cpu);
	for (const struct umc *umc = topology->umcs; umc < topology->umcs + topology->umc_count;
	     umc++) {
		with_umcs += umc->socket == socket && umc->owner != last_owner;
		last_owner = umc->owner;
	}
	return with_umcs < (nodes ?: 1);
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
	FILE *list = need(open_memstream(&text, &size));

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
	return need(text);
}
